//! A route in SVG: the way of each piece as a line, and the pieces travelling along theirs.

use super::board::Canvas;
use super::markup::{CELL, hue_class, label};
use super::timeline::Timeline;
use crate::tools::render::Journey;
use crate::tools::render::trail::{HEADINGS, Trail, heading};

type Pixel = (f64, f64);

/// A way with more corners is drawn through some of them only.
const MOST_CORNERS: usize = 20_000;
/// A way with more stretches has no arrowheads.
const MOST_ARROWS: usize = 300;

/// Where one token goes.
#[derive(Default)]
struct Way {
    /// Straight stretches, each as long as can be.
    stretches: Vec<(Pixel, Pixel)>,
    jumps: Vec<(Pixel, Pixel)>,
    /// For the moves that are animated: a time, and where the token is then.
    keys: Vec<(f64, Pixel)>,
}

impl Way {
    fn go(&mut self, from: Pixel, to: Pixel) {
        let first = self.stretches.pop_if(|last| last.1 == from && direction(*last) == direction((from, to)));
        self.stretches.push((first.map_or(from, |last| last.0), to));
    }
}

fn direction((from, to): (Pixel, Pixel)) -> Pixel {
    let longer = (to.0 - from.0).abs().max((to.1 - from.1).abs());
    ((to.0 - from.0) / longer, (to.1 - from.1) / longer)
}

impl Canvas<'_> {
    pub fn route(&mut self, journey: &Journey, timeline: &Timeline) {
        let (scene, ways) = (self.scene, self.ways(journey, timeline));
        let trail = Trail::new(scene, &journey.legs);
        // Large pieces would hide their ways, so they let them show through.
        let has_shapes = scene.tokens.iter().any(|token| token.shape.len() > 1);
        let mut lines = String::new();
        for (token, way) in scene.tokens.iter().zip(&ways).filter(|(token, _)| token.travels) {
            if !way.stretches.is_empty() || !way.jumps.is_empty() {
                lines += &format!("<g class=\"{}\">{}</g>\n", hue_class(token.hue), self.way(way));
            }
        }
        self.add(&lines);
        self.lettering();
        let mut stops = Vec::from_iter(trail.stops.iter().filter(|_| self.boldness() == 1.0 && !has_shapes));
        stops.sort_unstable();
        for (cell, (number, hue)) in stops {
            let (x, y) = self.centre(*cell);
            // A tile that says something keeps the middle of its cell.
            let free = scene.ground.as_ref().is_some_and(|ground| scene.tile(ground, &journey.states[0], *cell).floor);
            let (x, y, radius) = if free { (x, y, 9.0) } else { (x + 12.0, y - 12.0, 7.0) };
            let number = label(&number.to_string(), (x, y), radius + 2.0, "number");
            self.add(&format!(
                r#"<g class="{}"><circle class="stop" cx="{x}" cy="{y}" r="{radius}"/>{number}</g>"#,
                hue_class(*hue)
            ));
        }
        let see_through = if has_shapes { r#"<g opacity=".8">"# } else { "<g>" };
        self.add(see_through);
        for (token, way) in ways.iter().enumerate().rev() {
            self.traveller(journey, token, way, timeline);
        }
        self.add("</g>");
    }

    fn ways(&self, journey: &Journey, timeline: &Timeline) -> Vec<Way> {
        let mut ways: Vec<Way> = self.scene.tokens.iter().map(|_| Way::default()).collect();
        let (mut totals, mut done) = (vec![0.0; ways.len()], vec![0.0; ways.len()]);
        for (index, leg) in journey.legs.iter().enumerate() {
            for hop in &leg.hops {
                totals[hop.token] = 0.0;
                done[hop.token] = 0.0;
            }
            for hop in &leg.hops {
                totals[hop.token] += 1.0;
            }
            for hop in &leg.hops {
                let (way, began) = (&mut ways[hop.token], timeline.time(index, done[hop.token] / totals[hop.token]));
                done[hop.token] += 1.0;
                let ended = timeline.time(index, done[hop.token] / totals[hop.token]);
                let Some(to) = hop.to.map(|cell| cell as usize) else { continue };
                let from = hop.from.map_or(to, |cell| cell as usize);
                let (start, end) = (self.centre(from), self.centre(to));
                let mut keys = vec![(began, start), (ended, end)];
                match heading(self.window.frame, from, to).map(|heading| HEADINGS[heading].0) {
                    _ if from == to => {}
                    Some(offset) if (end.0 - start.0).abs().max((end.1 - start.1).abs()) > CELL => {
                        // Round the edge of a board that wraps: half a cell out, and half a cell in.
                        let half = (offset.col as f64 * CELL / 2.0, offset.row as f64 * CELL / 2.0);
                        let (out, back) = ((start.0 + half.0, start.1 + half.1), (end.0 - half.0, end.1 - half.1));
                        way.go(start, out);
                        way.go(back, end);
                        keys.splice(1..1, [out, back].map(|spot| (began.midpoint(ended), spot)));
                    }
                    Some(_) => way.go(start, end),
                    None => way.jumps.push((start, end)),
                }
                if index + 1 < journey.states.len() {
                    for key in keys {
                        add_key(&mut way.keys, key);
                    }
                }
            }
        }
        ways
    }

    fn way(&mut self, way: &Way) -> String {
        let (width, mut markup) = ((5.0 * self.boldness()).round(), String::new());
        for (class, parts) in [("way", &way.stretches), ("jump", &way.jumps)] {
            let (stride, mut path, mut pen) = (parts.len().div_ceil(MOST_CORNERS).max(1), String::new(), None);
            let note = "cut to fit: the line of the route skips some corners".to_owned();
            if stride > 1 && !self.notes.contains(&note) {
                self.notes.push(note);
            }
            for (from, to) in parts.chunks(stride).map(|run| (run[0].0, run[run.len() - 1].1)) {
                if pen != Some(from) {
                    path += &format!("M{} {}", from.0, from.1);
                }
                path += &format!("L{} {}", to.0, to.1);
                pen = Some(to);
            }
            if !path.is_empty() {
                markup += &format!(r#"<path class="{class}" stroke-width="{width}" d="{path}"/>"#);
            }
        }
        if way.stretches.len() + way.jumps.len() <= MOST_ARROWS && self.boldness() == 1.0 {
            let heads: String = way.stretches.iter().chain(&way.jumps).map(|part| arrowhead(*part)).collect();
            markup += &format!(r#"<path class="solid" d="{heads}"/>"#);
        }
        markup
    }

    fn traveller(&mut self, journey: &Journey, token: usize, way: &Way, timeline: &Timeline) {
        let position = |state| self.scene.position(state, token);
        let Some(first) = journey.states.iter().find_map(position) else { return };
        if way.keys.is_empty() && !self.window.contains(first) {
            return;
        }
        let mut animation = String::new();
        if let Some((last, start)) = way.keys.last().zip(way.keys.first()) {
            let keys = [(0.0, start.1)].into_iter().chain(way.keys.iter().copied()).chain([(1.0, last.1)]);
            let keys: Vec<(f64, String)> = keys.map(|(time, (x, y))| (time, format!("{x} {y}"))).collect();
            animation = timeline.animate(r#"animateTransform attributeName="transform" type="translate""#, &keys);
        }
        let figure = self.figure(token, first, &animation);
        let mut spans: Vec<(usize, usize)> = Vec::new();
        for state in (0..journey.states.len()).filter(|state| position(&journey.states[*state]).is_some()) {
            let first = spans.pop_if(|span| span.1 == state).map_or(state, |span| span.0);
            spans.push((first, state + 1));
        }
        self.add(&timeline.during(&figure, &spans));
    }
}

/// Leaves out a key that only repeats the last, and the middle one of three on a straight run at one speed.
fn add_key(keys: &mut Vec<(f64, Pixel)>, key: (f64, Pixel)) {
    if keys.last() == Some(&key) {
        return;
    }
    if let [.., before, middle] = keys[..] {
        let speed = |from: (f64, Pixel), to: (f64, Pixel)| {
            ((to.1.0 - from.1.0) / (to.0 - from.0), (to.1.1 - from.1.1) / (to.0 - from.0))
        };
        let (first, second) = (speed(before, middle), speed(middle, key));
        if (first.0 - second.0).hypot(first.1 - second.1) < 1e-3 {
            keys.pop();
        }
    }
    keys.push(key);
}

/// A triangle half a cell before the end of a stretch.
fn arrowhead((from, to): (Pixel, Pixel)) -> String {
    let length = (to.0 - from.0).hypot(to.1 - from.1);
    let (dx, dy) = ((to.0 - from.0) / length, (to.1 - from.1) / length);
    let point = |back: f64, aside: f64| {
        format!("{} {}", (to.0 - dx * back - dy * aside).round(), (to.1 - dy * back + dx * aside).round())
    };
    format!("M{}L{}L{}z", point(14.0, 0.0), point(25.0, 6.0), point(25.0, -6.0))
}
