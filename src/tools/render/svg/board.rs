//! A board in SVG, layer upon layer: one state, or an animation of several.

use std::collections::BTreeSet;

use super::geometry::Geometry;
use super::markup::{Pixel, escaped, label, path};
use super::motion::motions;
use super::squares::{CELLS_PAINTED, fill};
use super::timeline::Timeline;
use crate::tools::render::snapshot::{Band, Snapshot};
use crate::tools::render::text::floor_title;
use crate::tools::render::trail::travelling;
use crate::tools::render::window::Window;
use crate::tools::render::{Ink, Journey, Picture, Scene, Trail};

/// Of a larger board, only the part around what matters is drawn.
const CELLS_A_SIDE: usize = 200;
/// The cells that change, times the states that are animated.
const MOST_CHANGES: usize = 500_000;

pub(super) struct Canvas {
    pub geometry: Geometry,
    pub markup: String,
    /// What is left out.
    pub notes: Vec<String>,
    /// How many moves it animates.
    pub moves: usize,
}

/// The states that a canvas shows in turn.
struct Frames<'a> {
    snapshots: Vec<Snapshot<'a>>,
    /// The cells that do not look the same in all.
    changing: BTreeSet<usize>,
    timeline: Timeline,
}

impl Canvas {
    /// `None` if there is no board.
    pub fn still(picture: &Picture<'_>) -> Option<Self> {
        let (scene, snapshot) = (picture.scene, Snapshot::new(picture.scene, picture.state)?);
        let window = Window::around(snapshot.layout.frame, &picture.cells_in_focus(), CELLS_A_SIDE, CELLS_A_SIDE);
        let mut canvas = Self::new(Geometry::new(snapshot.layout, window));
        let frames = Frames { snapshots: vec![snapshot], changing: BTreeSet::new(), timeline: Timeline::new(0) };
        canvas.ground(&frames);
        canvas.shade(picture);
        let ways = picture.trail.map(|trail| canvas.geometry.ways(scene, &trail.hops).0);
        canvas.scenery(&frames, &ways.unwrap_or_default(), picture.trail);
        for token in (0..scene.tokens.len()).rev() {
            canvas.token(&frames, token, &[]);
        }
        canvas.pointers(picture);
        Some(canvas)
    }

    pub fn animated(scene: &Scene<'_>, journey: &Journey) -> Option<Self> {
        let (layout, trail) = (scene.layout()?, Trail::new(scene, &journey.legs));
        let reach = |part: fn(usize, usize) -> usize| match trail.focus[..] {
            [_, first, last] => CELLS_A_SIDE.max(part(last, layout.frame.cols) - part(first, layout.frame.cols) + 5),
            _ => CELLS_A_SIDE,
        };
        let window = Window::around(
            layout.frame,
            &trail.focus,
            reach(|cell, cols| cell / cols),
            reach(|cell, cols| cell % cols),
        );
        let mut canvas = Self::new(Geometry::new(layout, window));
        let frames = canvas.frames(scene, journey)?;
        canvas.moves = frames.timeline.moves;
        canvas.ground(&frames);
        let hops = Vec::from_iter(journey.legs.iter().flat_map(|leg| travelling(scene, leg)).copied());
        let (ways, note) = canvas.geometry.ways(scene, &hops);
        canvas.notes.extend(note);
        let is_legible = trail.is_legible(scene);
        canvas.scenery(&frames, if is_legible { &ways } else { "" }, Some(&trail));
        let motions = motions(&canvas.geometry, scene.tokens.len(), journey, &frames.timeline);
        for (token, motion) in motions.iter().enumerate().rev() {
            canvas.token(&frames, token, motion);
        }
        Some(canvas)
    }

    fn new(geometry: Geometry) -> Self {
        Self { notes: geometry.window.note().into_iter().collect(), geometry, markup: String::new(), moves: 0 }
    }

    /// As many of the first states as can be animated.
    fn frames<'a>(&self, scene: &'a Scene<'a>, journey: &'a Journey) -> Option<Frames<'a>> {
        let (mut snapshots, mut changing, mut size) = (Vec::new(), BTreeSet::new(), 0);
        for state in &journey.states {
            let snapshot = Snapshot::new(scene, state)?;
            changing.extend(snapshot.altered_cells().filter(|cell| self.geometry.shows(*cell)));
            size +=
                snapshot.altered_cells().count() + snapshot.bands.iter().map(|band| band.cells.len()).sum::<usize>();
            if !snapshots.is_empty() && size.max(changing.len() * snapshots.len()) > MOST_CHANGES {
                break;
            }
            snapshots.push(snapshot);
        }
        Some(Frames { timeline: Timeline::new(snapshots.len() - 1), snapshots, changing })
    }

    fn add(&mut self, markup: &str) {
        self.markup.push_str(markup);
        if !markup.is_empty() && !markup.ends_with('\n') {
            self.markup.push('\n');
        }
    }

    /// What `markup` gives for each cell that changes, each at its time.
    fn changes(&self, frames: &Frames<'_>, markup: impl Fn(&Snapshot<'_>, usize) -> String) -> String {
        frames.timeline.show(|state| {
            let elements = frames.changing.iter().map(|cell| markup(&frames.snapshots[state], *cell));
            elements.filter(|element| !element.is_empty()).collect()
        })
    }

    /// The colours of the cells.
    fn ground(&mut self, frames: &Frames<'_>) {
        self.notes
            .extend(frames.snapshots.iter().map(Snapshot::notes).find(|notes| !notes.is_empty()).into_iter().flatten());
        let (geometry, first) = (self.geometry.clone(), &frames.snapshots[0]);
        if geometry.window.len() > CELLS_PAINTED {
            let (width, height) = geometry.size();
            self.add(&format!(r#"<rect class="floor" width="{width}" height="{height}"/>"#));
            return self.notes.push("cut to fit: the tiles are too small to draw".to_owned());
        }
        for (floor, (x, y)) in geometry.floor_titles() {
            self.add(&format!(
                r#"<text class="note" x="{x}" y="{}">{}</text>"#,
                y + 16.0,
                escaped(&floor_title(floor).text())
            ));
        }
        self.add(if geometry.is_lettered() { r#"<g class="cells">"# } else { "<g>" });
        let steady = geometry.cells().filter(|cell| !frames.changing.contains(cell));
        self.add(&geometry.fills(steady, |cell| fill(&first.square(cell))));
        let patch = |snapshot: &Snapshot<'_>, cell: usize| {
            fill(&snapshot.square(cell)).map_or(String::new(), |attributes| path(&attributes, &geometry.outline(cell)))
        };
        self.add(&self.changes(frames, patch));
        self.add("</g>");
        self.add(&geometry.fences(first));
    }

    /// All that lies between the colours of the cells and the pieces.
    fn scenery(&mut self, frames: &Frames<'_>, ways: &str, trail: Option<&Trail>) {
        let (geometry, first) = (self.geometry.clone(), &frames.snapshots[0]);
        // A band that is part of the state is a body. Any other is a line about it, such as a beam.
        let is_body = |snapshot: &Snapshot<'_>, band: &Band| {
            let holds_band = |var: usize| snapshot.scene.members(snapshot.state, var).any(|cell| cell == band.cells[0]);
            snapshot.scene.crowds.iter().any(|crowd| crowd.head.is_some() && holds_band(crowd.var))
        };
        let bands = |bodies: bool| {
            frames.timeline.show(|state| {
                let snapshot = &frames.snapshots[state];
                let bands = snapshot.bands.iter().filter(|band| is_body(snapshot, band) == bodies);
                Vec::from_iter(
                    Some(bands.map(|band| geometry.band(band, !bodies)).collect::<String>())
                        .filter(|all| !all.is_empty()),
                )
            })
        };
        self.add(&bands(false));
        self.add(ways);
        if geometry.window.len() <= CELLS_PAINTED {
            let steady = geometry.cells().filter(|cell| !frames.changing.contains(cell));
            self.add(&steady.map(|cell| geometry.contents(first, cell)).collect::<String>());
            self.add(&self.changes(frames, |snapshot, cell| geometry.contents(snapshot, cell)));
        }
        self.add(&bands(true));
        if let Some(trail) = trail {
            self.add(&geometry.stops(first, trail));
        }
    }

    fn token(&mut self, frames: &Frames<'_>, token: usize, motion: &[(f64, Pixel)]) {
        let position = |snapshot: &Snapshot<'_>| snapshot.scene.position(snapshot.state, token);
        let Some(first) = frames.snapshots.iter().find_map(position) else { return };
        if motion.is_empty() && !self.geometry.window.contains(first) {
            return;
        }
        let mut animation = String::new();
        if let Some((start, last)) = motion.first().zip(motion.last()) {
            let keys = [(0.0, start.1)].into_iter().chain(motion.iter().copied()).chain([(1.0, last.1)]);
            let keys: Vec<(f64, String)> = keys.map(|(time, (x, y))| (time, format!("{x} {y}"))).collect();
            animation =
                frames.timeline.animate(r#"animateTransform attributeName="transform" type="translate""#, &keys);
        }
        let looks = frames.timeline.show(|state| {
            let snapshot = &frames.snapshots[state];
            Vec::from_iter(position(snapshot).map(|_| self.geometry.sprite(&snapshot.sprite(token))))
        });
        let (x, y) = self.geometry.centre(first);
        self.add(&format!(r#"<g transform="translate({x} {y})">{animation}{}</g>"#, looks.trim_end()));
    }

    fn shade(&mut self, picture: &Picture<'_>) {
        let class = |cell: usize| match picture.shade(cell)?.1 {
            Ink::Bad => Some(r#"class="nearest""#.to_owned()),
            Ink::Good => Some(r#"class="good""#.to_owned()),
            _ => Some(r#"class="reached""#.to_owned()),
        };
        self.add(&self.geometry.fills(self.geometry.cells(), class));
    }

    /// What lies over the pieces: the marks of the shading, the chosen piece, the cursor, and what a pointer can pick.
    fn pointers(&mut self, picture: &Picture<'_>) {
        let geometry = self.geometry.clone();
        for cell in geometry.cells().filter(|_| geometry.is_lettered()) {
            if let Some((mark, _)) = picture.shade(cell) {
                let (x, y) = geometry.centre(cell);
                self.add(&label(&mark.to_string(), (x + 13.0, y - 11.0), 12.0, "tile"));
            }
        }
        let chosen = picture.chosen.into_iter().flat_map(|token| picture.scene.covered(picture.state, token));
        self.add(&path(r#"class="chosen""#, &chosen.map(|cell| geometry.outline(cell)).collect::<String>()));
        self.add(&path(r#"class="cursor""#, &picture.cursor.map(|cell| geometry.outline(cell)).unwrap_or_default()));
        for cell in geometry.cells().filter(|_| picture.pickable) {
            self.add(&path(&format!(r#"class="pick" data-cell="{cell}""#), &geometry.outline(cell)));
        }
    }
}
