//! When each piece of an animation is where.

use super::geometry::Geometry;
use super::markup::Pixel;
use super::timeline::Timeline;
use crate::tools::render::Journey;

/// For each of `tokens`, its times and places during the moves that are animated.
pub(super) fn motions(
    geometry: &Geometry,
    tokens: usize,
    journey: &Journey,
    timeline: &Timeline,
) -> Vec<Vec<(f64, Pixel)>> {
    let mut motions = vec![Vec::new(); tokens];
    let (mut totals, mut done) = (vec![0.0; tokens], vec![0.0; tokens]);
    for (index, leg) in journey.legs[..timeline.moves].iter().enumerate() {
        for hop in &leg.hops {
            totals[hop.token] = 0.0;
            done[hop.token] = 0.0;
        }
        for hop in &leg.hops {
            totals[hop.token] += 1.0;
        }
        for hop in &leg.hops {
            let began = timeline.time(index, done[hop.token] / totals[hop.token]);
            done[hop.token] += 1.0;
            let ended = timeline.time(index, done[hop.token] / totals[hop.token]);
            let Some(to) = hop.to.map(|cell| cell as usize) else { continue };
            let from = hop.from.map_or(to, |cell| cell as usize);
            let mut keys = vec![(began, geometry.centre(from)), (ended, geometry.centre(to))];
            if let Some([(_, out), (back, _)]) = geometry.step_parts(from, to).as_deref() {
                keys.splice(1..1, [*out, *back].map(|spot| (began.midpoint(ended), spot)));
            }
            for key in keys {
                add_key(&mut motions[hop.token], key);
            }
        }
    }
    motions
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
