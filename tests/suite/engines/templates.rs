//! Expands templates at random. In a template, `<name>` stands for an expansion of one of that name's templates.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

/// For each name, its templates that end at once, then those that nest.
pub type Grammar = [(&'static str, &'static [&'static str], &'static [&'static str])];

pub struct Templates<'a> {
    grammar: &'static Grammar,
    pub random: &'a mut ChaCha8Rng,
    /// No template is used that mentions one of these.
    pub absent: Vec<&'static str>,
}

impl<'a> Templates<'a> {
    pub fn new(grammar: &'static Grammar, random: &'a mut ChaCha8Rng) -> Self {
        Self { grammar, random, absent: Vec::new() }
    }

    pub fn expand(&mut self, name: &str, depth: u32) -> String {
        let (_, ending, nesting) = self.grammar.iter().find(|rule| rule.0 == name).unwrap();
        let templates = if ending.is_empty() || (depth > 0 && self.random.random_bool(0.7)) { nesting } else { ending };
        let usable: Vec<&&str> =
            templates.iter().filter(|template| !self.absent.iter().any(|name| mentions(template, name))).collect();
        let template = usable.choose(self.random).unwrap();
        self.fill(template, depth.saturating_sub(1))
    }

    pub fn fill(&mut self, template: &str, depth: u32) -> String {
        let mut parts = template.split('<');
        let mut text = parts.next().unwrap().to_owned();
        for part in parts {
            match part.split_once('>').filter(|(name, _)| self.grammar.iter().any(|rule| rule.0 == *name)) {
                Some((name, rest)) => text += &(self.expand(name, depth) + rest),
                None => text += &format!("<{part}"),
            }
        }
        text
    }
}

fn mentions(template: &str, name: &str) -> bool {
    template.replace("otherwise", "").contains(name)
}
