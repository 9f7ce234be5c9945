//! Packs a list `var`, and reads it back.

use super::ListSlot;
use crate::language::eval::{Value, VarDomain};

impl ListSlot {
    /// `value` is what stands at `position` of `level`.
    pub(super) fn pack(&self, domain: &VarDomain, level: usize, position: usize, value: &Value, words: &mut [u64]) {
        let code = |element: &Value| domain.elements.code(element).expect("an assignment checks the domain");
        if let Some(lengths) = domain.lists.get(level) {
            self.lengths[level].field(position).put(words, (value.len() - lengths.least) as u64);
            for (index, item) in value.items().enumerate() {
                self.pack(domain, level + 1, position * lengths.most + index, &item, words);
            }
        } else if domain.is_set {
            for code in value.items().map(|element| code(&element)) {
                self.leaves[code as usize / 64].field(position).put(words, 1 << (code % 64));
            }
        } else {
            self.leaves[0].field(position).put(words, code(value));
        }
    }

    pub(super) fn unpack(&self, domain: &VarDomain, level: usize, position: usize, words: &[u64]) -> Value {
        if let Some(lengths) = domain.lists.get(level) {
            let length = lengths.least + self.lengths[level].field(position).get(words) as usize;
            let item = |index: usize| self.unpack(domain, level + 1, position * lengths.most + index, words);
            Value::list((0..length).map(item).collect())
        } else if domain.is_set {
            let is_in =
                |code: &u64| self.leaves[*code as usize / 64].field(position).get(words) >> (code % 64) & 1 == 1;
            Value::sorted_set(
                (0..domain.elements.len()).filter(is_in).map(|code| domain.elements.value(code)).collect(),
            )
        } else {
            domain.elements.value(self.leaves[0].field(position).get(words))
        }
    }
}
