//! Values as the code has them, in registers or with the machine, and the locals that hold them.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I64};
use cranelift_codegen::ir::{Block, InstBuilder, InstructionData, Opcode, Value as Node};
use cranelift_frontend::Variable;
use smallvec::{SmallVec, smallvec};

use super::Emitter;
use crate::engine::lower::ir::Interval;
use crate::engine::native::loops::held::Recipe;
use crate::engine::native::loops::kind::Kind;
use crate::engine::native::loops::unit::{Address, Call, Sink, Source};
use crate::language::check::Slot;

#[derive(Clone, Copy)]
pub(super) struct Word {
    pub node: Node,
    /// It saves tests for overflow, and those before a division, which would trap. No load rests on it.
    pub range: Interval,
}

#[derive(Clone)]
pub(super) struct Scalar {
    pub kind: Kind,
    pub words: SmallVec<[Word; 2]>,
}

#[derive(Clone)]
pub(super) enum Operand {
    Scalar(Scalar),
    Boxed(Source),
}

#[derive(Clone)]
pub(super) enum Binding {
    Held(usize),
    /// One that is never assigned.
    Scalar(Scalar),
    Variables(Kind, Vec<Variable>),
    /// Among the evaluator's locals.
    Stored,
}

/// Where several paths bring one value together.
pub(super) struct Merge {
    block: Block,
    form: MergeForm,
}

enum MergeForm {
    /// Each with the range of what has been put in it.
    Variables(Kind, Vec<(Variable, Option<Interval>)>),
    Temporary(usize),
}

impl Word {
    pub fn any(node: Node) -> Self {
        Self { node, range: Interval::ANY }
    }
}

impl Scalar {
    pub fn one(kind: Kind, word: Word) -> Self {
        Self { kind, words: smallvec![word] }
    }
}

impl From<Scalar> for Operand {
    fn from(scalar: Scalar) -> Self {
        Self::Scalar(scalar)
    }
}

impl Operand {
    pub fn int(word: Word) -> Self {
        Scalar::one(Kind::Int, word).into()
    }

    pub fn as_scalar(&self) -> Option<&Scalar> {
        if let Self::Scalar(scalar) = self { Some(scalar) } else { None }
    }

    /// Its words, if it is of this kind.
    pub fn words(&self, kind: &Kind) -> Option<&[Word]> {
        self.as_scalar().filter(|scalar| scalar.kind == *kind).map(|scalar| &scalar.words[..])
    }

    pub fn as_int(&self) -> Option<Word> {
        Some(self.words(&Kind::Int)?[0])
    }
}

impl<'p> Emitter<'_, '_, 'p> {
    pub(super) fn known_word(&mut self, value: i64) -> Word {
        Word { node: self.int(value), range: Interval::point(value) }
    }

    pub(super) fn bool(&mut self, condition: Node) -> Operand {
        Scalar::one(Kind::Bool, Word { node: self.builder.ins().uextend(I64, condition), range: Interval::BOOL }).into()
    }

    pub(super) fn truth(&mut self, operand: Operand) -> Node {
        let word = self.unboxed(operand, &Kind::Bool).words[0];
        // The optimiser does not always see through `bool`.
        let graph = &self.builder.func.dfg;
        match graph.value_def(word.node).inst().map(|instruction| graph.insts[instruction]) {
            Some(InstructionData::Unary { opcode: Opcode::Uextend, arg }) => arg,
            _ => self.compare_with(IntCC::NotEqual, word.node, 0),
        }
    }

    /// Fails if it is of another kind.
    pub(super) fn unboxed(&mut self, operand: Operand, kind: &Kind) -> Scalar {
        match operand {
            Operand::Scalar(scalar) if scalar.kind == *kind => scalar,
            Operand::Scalar(_) => {
                let always = self.builder.ins().iconst(I8, 1);
                self.fail_if(always);
                Scalar { kind: kind.clone(), words: smallvec![self.known_word(0); kind.width()] }
            }
            Operand::Boxed(source) => self.scalar_from_call(kind, |to| Call::Move(source, to)),
        }
    }

    /// Puts some words side by side in memory.
    pub(super) fn stored(&mut self, words: &[Node]) -> Address {
        if self.spoil_speculation() {
            return 0;
        }
        let address = self.allocate(words.len());
        for (offset, word) in words.iter().enumerate() {
            self.store(address + offset, *word);
        }
        address
    }

    /// Makes it ready for a call.
    pub(super) fn source(&mut self, operand: Operand) -> Source {
        match operand {
            Operand::Boxed(source) => source,
            Operand::Scalar(Scalar { kind, words }) => {
                Source::Scalar(kind, self.stored(&words.iter().map(|word| word.node).collect::<Vec<Node>>()))
            }
        }
    }

    pub(super) fn sources(&mut self, operands: Vec<Operand>) -> Vec<Source> {
        operands.into_iter().map(|operand| self.source(operand)).collect()
    }

    pub(super) fn scalar_from_call(&mut self, kind: &Kind, call: impl FnOnce(Sink) -> Call<'p>) -> Scalar {
        let address = self.allocate(kind.width());
        self.call(call(Sink::Scalar(kind.clone(), address)));
        let words = (0..kind.width()).map(|offset| Word::any(self.load(address + offset))).collect();
        Scalar { kind: kind.clone(), words }
    }

    /// Without a kind, it stays with the machine.
    pub(super) fn result_of_call(&mut self, kind: Option<Kind>, call: impl FnOnce(Sink) -> Call<'p>) -> Operand {
        if let Some(kind) = kind {
            return self.scalar_from_call(&kind, call).into();
        }
        let temporary = self.new_temporary();
        self.call(call(Sink::Temporary(temporary)));
        Operand::Boxed(Source::Temporary(temporary))
    }

    fn new_temporary(&mut self) -> usize {
        self.parts.temporaries += 1;
        self.parts.temporaries - 1
    }

    pub(super) fn new_merge(&mut self, kind: Option<Kind>) -> Merge {
        let form = match kind {
            Some(kind) => {
                let variables = (0..kind.width()).map(|_| (self.builder.declare_var(I64), None)).collect();
                MergeForm::Variables(kind, variables)
            }
            None => MergeForm::Temporary(self.new_temporary()),
        };
        Merge { block: self.builder.create_block(), form }
    }

    /// Ends the current block.
    pub(super) fn arrive(&mut self, merge: &mut Merge, operand: Operand) {
        match &mut merge.form {
            MergeForm::Variables(kind, variables) => {
                for ((variable, range), word) in variables.iter_mut().zip(self.unboxed(operand, kind).words) {
                    self.builder.def_var(*variable, word.node);
                    *range = Some(range.map_or(word.range, |range| range.hull(word.range)));
                }
            }
            MergeForm::Temporary(temporary) => {
                let source = self.source(operand);
                self.call(Call::Move(source, Sink::Temporary(*temporary)));
            }
        }
        self.jump(merge.block);
    }

    pub(super) fn merged(&mut self, merge: Merge) -> Operand {
        self.builder.switch_to_block(merge.block);
        match merge.form {
            MergeForm::Variables(kind, variables) => {
                let word = |(variable, range): (Variable, Option<Interval>)| Word {
                    node: self.builder.use_var(variable),
                    range: range.unwrap_or(Interval::ANY),
                };
                Scalar { kind, words: variables.into_iter().map(word).collect() }.into()
            }
            MergeForm::Temporary(temporary) => Operand::Boxed(Source::Temporary(temporary)),
        }
    }

    /// `None` unless both are scalars of one kind.
    pub(super) fn select(&mut self, condition: Node, yes: &Operand, no: &Operand) -> Option<Operand> {
        if no.words(&Kind::Bool).is_some_and(|no| no[0].range == Interval::point(0)) && yes.words(&Kind::Bool).is_some()
        {
            let holds = self.truth(yes.clone());
            let both = self.builder.ins().band(condition, holds);
            return Some(self.bool(both));
        }
        let yes = yes.as_scalar()?;
        let pairs = yes.words.iter().zip(no.words(&yes.kind)?);
        let chosen = |(a, b): (&Word, &Word)| Word {
            node: self.builder.ins().select(condition, a.node, b.node),
            range: a.range.hull(b.range),
        };
        Some(Scalar { kind: yes.kind.clone(), words: pairs.map(chosen).collect() }.into())
    }

    /// Slots are handed out like a stack, so those above this one are out of scope.
    pub(super) fn bind(&mut self, slot: Slot, binding: Binding) {
        self.locals.resize(slot, None);
        self.locals.push(Some(binding));
    }

    /// For a local from outside the loop that it assigns. They must come in ascending order.
    pub(super) fn take_over_local(&mut self, slot: Slot) {
        // Holding a collection would make it shared, and a text may grow.
        let is_scalar = Kind::of_value(&self.evaluator.locals[slot]).is_some_and(|kind| !kind.has_text());
        let held = is_scalar.then(|| self.hold_as(Recipe::Local(slot), true)).flatten();
        let binding = match held.map(|held| self.held_operand(held)) {
            Some(Operand::Scalar(scalar)) => self.variables_for(scalar),
            _ => Binding::Stored,
        };
        self.bind(slot, binding);
    }

    pub(super) fn variables_for(&mut self, scalar: Scalar) -> Binding {
        Binding::Variables(scalar.kind, scalar.words.iter().map(|word| self.variable(word.node)).collect())
    }

    pub(super) fn read(&mut self, slot: Slot, binding: Binding) -> Operand {
        match binding {
            Binding::Held(held) => self.held_operand(held),
            Binding::Scalar(scalar) => scalar.into(),
            Binding::Variables(kind, variables) => {
                let words = variables.iter().map(|variable| Word::any(self.builder.use_var(*variable))).collect();
                Scalar { kind, words }.into()
            }
            Binding::Stored => Operand::Boxed(Source::Local(slot)),
        }
    }
}
