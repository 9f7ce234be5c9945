//! Runs the generated modules in an interpreter, for the random scripts of `lower/ir/tests`.

use std::mem::offset_of;

use wasmi::{Engine, Linker, Memory, MemoryType, Module, Store, TypedFunc};

use crate::engine::lower::ir::{Elements, Scheduled};
use crate::engine::native::translate::Version;
use crate::engine::native::{Invocation, Purpose, Status};
use crate::language::eval::Instance;

/// More than any script makes of one state.
const MOST_EDGES: usize = 4_096;

/// A module of moves, with its tables and constants in a memory of its own. The invocation is at address 0.
pub(in crate::engine) struct Sandbox {
    store: Store<()>,
    memory: Memory,
    run: TypedFunc<i32, i64>,
    words: usize,
    /// The first free address.
    end: usize,
    state: usize,
    targets: usize,
}

impl Sandbox {
    /// Unless they are built in, the code loads its constants.
    pub fn new(scheduled: &Scheduled, instance: &Instance, builds_in_constants: bool) -> Self {
        let Scheduled { routine, constants, tables } = scheduled;
        let fixed = Vec::from_iter(constants.iter().map(|constant| builds_in_constants.then_some(*constant)));
        let code = super::module(Version { routine, purpose: Purpose::Moves, sieve: None, fixed: &fixed }).unwrap();
        let engine = Engine::default();
        let mut store = Store::new(&engine, ());
        let memory = Memory::new(&mut store, MemoryType::new(4, None)).unwrap();
        let mut linker = Linker::new(&engine);
        linker.define("host", "memory", memory).unwrap();
        let linked = linker.instantiate_and_start(&mut store, &Module::new(&engine, code).unwrap()).unwrap();
        let run = linked.get_typed_func(&store, "run").unwrap();
        let (words, end) = (routine.words, size_of::<Invocation>());
        let mut sandbox = Self { store, memory, run, words, end, state: 0, targets: 0 };

        let addresses = Vec::from_iter(tables.iter().map(|table| sandbox.add(&bytes(table.elements(instance)))));
        let addresses = Vec::from_iter(addresses.into_iter().flat_map(usize::to_le_bytes));
        sandbox.point_at(offset_of!(Invocation, tables), &addresses);
        sandbox.point_at(offset_of!(Invocation, constants), &bytes(Elements::I64(constants)));
        sandbox.point_at(offset_of!(Invocation, marks), &[0; 4]);
        sandbox.state = sandbox.point_at(offset_of!(Invocation, states), &vec![0; 8 * words]);
        sandbox.targets = sandbox.point_at(offset_of!(Invocation, targets), &[]);
        sandbox
    }

    /// The successors, or `None` if it bails out.
    pub fn successors(&mut self, state: &[i64]) -> Option<Vec<Vec<i64>>> {
        self.write(self.state, &bytes(Elements::I64(state)));
        for (field, value) in [
            (offset_of!(Invocation, position), 0),
            (offset_of!(Invocation, count), 1),
            (offset_of!(Invocation, found), 0),
            (offset_of!(Invocation, limit), MOST_EDGES as u64),
        ] {
            self.write(field, &value.to_le_bytes());
        }
        let status = self.run.call(&mut self.store, 0).unwrap();
        if status == Status::Bailed as i64 {
            return None;
        }
        assert_eq!((status, self.word(offset_of!(Invocation, position))), (Status::Done as i64, 1));
        let found = self.word(offset_of!(Invocation, found)) as usize;
        let words = Vec::from_iter((0..found * self.words).map(|index| self.word(self.targets + 8 * index)));
        Some(words.chunks(self.words).map(<[i64]>::to_vec).collect())
    }

    /// Gives their address.
    fn add(&mut self, bytes: &[u8]) -> usize {
        let address = self.end;
        self.write(address, bytes);
        self.end += bytes.len().next_multiple_of(8);
        address
    }

    /// The same, and puts the address in a field of the invocation.
    fn point_at(&mut self, field: usize, bytes: &[u8]) -> usize {
        let address = self.add(bytes);
        self.write(field, &address.to_le_bytes());
        address
    }

    fn write(&mut self, address: usize, bytes: &[u8]) {
        self.memory.write(&mut self.store, address, bytes).unwrap();
    }

    fn word(&self, address: usize) -> i64 {
        let mut bytes = [0; 8];
        self.memory.read(&self.store, address, &mut bytes).unwrap();
        i64::from_le_bytes(bytes)
    }
}

fn bytes(elements: Elements<'_>) -> Vec<u8> {
    match elements {
        Elements::U8(all) => all.to_vec(),
        Elements::U32(all) => all.iter().flat_map(|element| element.to_le_bytes()).collect(),
        Elements::I64(all) => all.iter().flat_map(|element| element.to_le_bytes()).collect(),
    }
}
