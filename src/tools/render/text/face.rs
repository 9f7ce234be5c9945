//! What each cell of a text drawing shows.

use foldhash::HashMap;
use unicode_width::UnicodeWidthStr;

use super::Spacing;
use crate::diagnostic::printable;
use crate::language::board::Side;
use crate::language::value::Rgb;
use crate::tools::render::palette::Tint;
use crate::tools::render::scene::{COLLECTED, HEADINGS, Heading, ORIGIN, TARGET, Terrain};
use crate::tools::render::snapshot::{Glyph, Snapshot, Sprite, Square};
use crate::tools::render::{Ink, Line, Picture, Trail};

/// Indexed by the sides on which a band goes on, as in `Side::bit`.
const JOINTS: [char; 16] = ['•', '╻', '╸', '┓', '╺', '┏', '━', '┳', '╹', '┃', '┛', '┫', '┗', '┣', '┻', '╋'];
/// In columns. Every cell is as wide as the widest.
const WIDEST_MARK: usize = 6;

/// Bodies line up on their right, and suffixes follow them.
pub(super) struct Face {
    pub body: Line,
    pub suffix: Line,
    /// What is drawn from the body to the cell's left and right edge.
    padding: [(&'static str, Ink); 2],
    pub is_wall: bool,
}

impl Face {
    pub fn stretched(&self, body_width: usize, suffix_width: usize) -> Line {
        let pad = |(text, ink): (&str, Ink), width: usize| Line::new(text.repeat(width), ink);
        let before = pad(self.padding[0], body_width.saturating_sub(self.body.width()));
        let after = pad(self.padding[1], suffix_width.saturating_sub(self.suffix.width()));
        before.then(self.body.clone()).then(self.suffix.clone()).then(after)
    }
}

/// The bands on one cell.
#[derive(Clone, Copy)]
struct Joint {
    /// For each heading, the colour of a band that goes on that way.
    arms: [Option<Tint>; 8],
    tint: Tint,
    is_head: bool,
}

pub(super) struct Faces<'a> {
    pub picture: &'a Picture<'a>,
    pub snapshot: &'a Snapshot<'a>,
    /// For each cell, the token on top, and the one under that.
    tokens: HashMap<usize, usize>,
    underneath: HashMap<usize, usize>,
    joints: HashMap<usize, Joint>,
    /// With one piece, being on the goal is the end, and needs no mark.
    marks_placed: bool,
}

type Text = (String, Ink);

impl<'a> Faces<'a> {
    pub fn new(picture: &'a Picture<'a>, snapshot: &'a Snapshot<'a>) -> Self {
        let (scene, state) = (picture.scene, picture.state);
        let (mut tokens, mut underneath) = (HashMap::default(), HashMap::default());
        // Whatever was declared first ends up on top.
        for token in (0..scene.tokens.len()).rev() {
            let sprite = snapshot.sprite(token);
            if sprite.glyph != Glyph::Hidden || sprite.paint.is_some() || sprite.facing.is_some() {
                for cell in scene.covered(state, token) {
                    underneath.extend(tokens.insert(cell, token).map(|below| (cell, below)));
                }
            }
        }
        Self { picture, snapshot, tokens, underneath, joints: joints(snapshot), marks_placed: scene.tokens.len() > 1 }
    }

    /// The ink of a band that leaves `cell` that way.
    pub fn arm(&self, cell: usize, heading: Heading) -> Option<Ink> {
        self.joints.get(&cell)?.arms[heading].map(Tint::ink)
    }

    pub fn face(&self, cell: usize, spacing: Spacing) -> Face {
        let (square, sprite) =
            (self.snapshot.square(cell), self.tokens.get(&cell).map(|token| self.snapshot.sprite(*token)));
        let (mut body, mut suffixes) = match &sprite {
            Some(sprite) => self.token(cell, sprite, &square),
            None => self.ground(cell, &square, spacing),
        };
        let is_chosen = self.picture.chosen.is_some() && self.picture.chosen == self.tokens.get(&cell).copied();
        let pointer = (self.picture.scene.marker('<').into(), Ink::Strong);
        if is_chosen {
            body.1 = Ink::Chosen(self.picture.scene.tokens[self.tokens[&cell]].hue);
            suffixes.push(if self.picture.cursor.is_some() {
                (self.picture.scene.marker('´').into(), Ink::Strong)
            } else {
                pointer.clone()
            });
        }
        if self.picture.cursor == Some(cell) {
            body.1 = Ink::Cursor;
            suffixes = vec![pointer];
        }
        let fill = sprite.as_ref().and_then(block_colour).or(square.fill);
        let on_fill = |ink: Ink| match fill {
            Some(fill) if ink != Ink::swatch(fill) => ink.on(fill),
            _ => ink,
        };
        let blank = match square.terrain {
            Terrain::Wall => Ink::Wall,
            Terrain::Goal => Ink::Goal,
            _ => Ink::Plain,
        };
        let padding =
            |side: Side| self.arm(cell, side.index()).map_or((" ", on_fill(blank)), |ink| ("━", on_fill(ink)));
        Face {
            body: Line::new(narrowed(&body.0), on_fill(body.1)),
            suffix: suffixes
                .into_iter()
                .fold(Line::default(), |line, (text, ink)| line.with(narrowed(&text), on_fill(ink))),
            padding: [Side::Left, Side::Right].map(padding),
            is_wall: square.terrain == Terrain::Wall && fill.is_none(),
        }
    }

    fn token(&self, cell: usize, sprite: &Sprite<'_>, square: &Square) -> (Text, Vec<Text>) {
        let scene = self.picture.scene;
        let is_home = square.terrain == Terrain::Goal;
        let ink = if is_home && sprite.paint.is_none() { Ink::Goal } else { sprite.tint.ink() };
        let placed = || scene.placed_glyph(sprite.text()).filter(|_| is_home && self.marks_placed);
        let facing = sprite.facing.map(|heading| (self.facing_mark(heading), ink));
        let shade = self.picture.shade(cell).filter(|shade| matches!(shade.1, Ink::Bad | Ink::Good));
        let shade = shade.map(|(mark, ink)| (mark.into(), ink));
        let body = match (&sprite.glyph, &sprite.paint, &facing) {
            (Glyph::Hidden, _, Some(facing)) => return (facing.clone(), shade.into_iter().collect()),
            (Glyph::Hidden, Some(paint), None) => (scene.swatch_letter(paint).into(), Ink::swatch(paint.colour)),
            (Glyph::Figure(_), ..) if let Some(placed) = placed() => (placed.into(), ink),
            _ if block_colour(sprite).is_some() => (sprite.text().to_owned(), Ink::Plain),
            _ => (sprite.text().to_owned(), ink),
        };
        let below = self.underneath.get(&cell).map(|token| self.snapshot.sprite(*token));
        let below = below.map(|below| (below.text().to_owned(), below.tint.ink()));
        (body, facing.into_iter().chain(below).chain(shade).collect())
    }

    /// A mark takes the place of the floor, and stands beside anything else.
    fn ground(&self, cell: usize, square: &Square, spacing: Spacing) -> (Text, Vec<Text>) {
        let (ground, joint) = (self.snapshot.ground, self.joints.get(&cell));
        let is_free = matches!(square.terrain, Terrain::Floor | Terrain::Void);
        let mut marks: Vec<Text> = Vec::new();
        match joint {
            Some(joint) if joint.is_head => marks.push((self.picture.scene.head_glyph().into(), joint.tint.ink())),
            Some(joint) if is_free => marks.push((joint.glyph().into(), joint.tint.ink())),
            _ => {}
        }
        marks.extend(square.member.iter().map(|(glyph, hue)| (glyph.clone(), Ink::Hue(*hue))));
        marks.extend(square.facing.map(|heading| (self.facing_mark(heading), Ink::Plain)));
        let swatch = square
            .paint
            .as_ref()
            .map(|paint| (self.picture.scene.swatch_letter(paint).into(), Ink::swatch(paint.colour)));
        marks.extend(swatch.filter(|_| marks.is_empty() && !square.is_marked));
        let is_empty = is_free && marks.is_empty();
        match self.picture.trail.and_then(|trail| trail.stops.get(&cell)) {
            Some((number, hue)) if is_empty && !ground.has_digits => marks.push((number.to_string(), Ink::Hue(*hue))),
            Some((number, hue)) => {
                marks.splice(0..0, is_empty.then(|| self.terrain(square)));
                marks.push((superscript(*number), Ink::Hue(*hue)));
            }
            None => marks.extend(self.route_marks(cell, is_empty, spacing)),
        }
        if !is_free || marks.is_empty() {
            let (text, ink) = self.terrain(square);
            marks.insert(
                0,
                (text, joint.filter(|_| square.terrain != Terrain::Goal).map_or(ink, |joint| joint.tint.ink())),
            );
        }
        (marks.remove(0), marks)
    }

    fn terrain(&self, square: &Square) -> Text {
        let (scene, ground) = (self.picture.scene, self.snapshot.ground);
        let usual =
            |otherwise: char| ground.usual_text(square.terrain).unwrap_or_else(|| scene.marker(otherwise).into());
        let (plain, ink) = match square.terrain {
            Terrain::Floor if square.is_cleared && usual('.') != "." => (scene.marker('·').into(), Ink::Faint),
            Terrain::Void => (" ".to_owned(), Ink::Plain),
            Terrain::Floor => (usual(if ground.has_floor() { '·' } else { '.' }), Ink::Faint),
            Terrain::Wall => (usual('#'), Ink::Wall),
            Terrain::Goal => (scene.marker(TARGET).into(), Ink::Goal),
            Terrain::Feature => (" ".to_owned(), Ink::Plain),
            Terrain::Collected => return (scene.marker(COLLECTED).into(), Ink::Faint),
        };
        (if square.text.is_empty() { plain } else { square.text.clone() }, ink)
    }

    fn route_marks(&self, cell: usize, is_empty: bool, spacing: Spacing) -> Vec<Text> {
        let (scene, trail) = (self.picture.scene, self.picture.trail);
        // Beside a tile, it would crowd the arrow that leaves the cell.
        let has_room = |trail: &&Trail| is_empty || !trail.exits.contains_key(&cell);
        let origin = || trail.filter(has_room)?.origins.get(&cell).map(|hue| (scene.marker(ORIGIN), Ink::Hue(*hue)));
        let arrow = || {
            let exits = trail.filter(|_| spacing == Spacing::Compact)?.exits.get(&cell)?;
            let last = usize::from(exits.last);
            Some((scene.marker(HEADINGS[last].1), Ink::Hue(exits.hues[last]?.into())))
        };
        let marks = match self.picture.shade(cell) {
            Some(shade) => [Some(shade), None],
            // In a drawing of one move, an arrow says as much.
            None if self.picture.compact => [arrow().or_else(origin), None],
            None => [origin(), arrow()],
        };
        marks.into_iter().flatten().map(|(mark, ink)| (mark.into(), ink)).collect()
    }

    fn facing_mark(&self, heading: Heading) -> String {
        self.picture.scene.marker(HEADINGS[heading].2).into()
    }
}

impl Joint {
    fn glyph(self) -> char {
        let has = |heading: usize| self.arms[heading].is_some();
        let sides: usize = Side::ALL.iter().filter(|side| has(side.index())).map(|side| usize::from(side.bit())).sum();
        match (sides, (4..8).filter(|heading| has(*heading)).count()) {
            (_, 0) => JOINTS[sides],
            (0, 4) => '╳',
            (0, _) if !has(6) && !has(7) => '╲',
            (0, _) if !has(4) && !has(5) => '╱',
            _ => JOINTS[0],
        }
    }
}

fn joints(snapshot: &Snapshot<'_>) -> HashMap<usize, Joint> {
    let mut joints: HashMap<usize, Joint> = HashMap::default();
    for band in &snapshot.bands {
        let bare = Joint { arms: [None; 8], tint: band.tint, is_head: false };
        for (position, cell) in band.cells.iter().enumerate() {
            let joint = joints.entry(*cell).or_insert(bare);
            joint.tint = band.tint;
            joint.is_head |= position == 0;
            let neighbours =
                position.checked_sub(1).into_iter().chain([position + 1]).filter_map(|at| band.cells.get(at));
            for heading in neighbours.filter_map(|other| snapshot.layout.heading(*cell, *other)) {
                joint.arms[heading] = Some(band.tint);
            }
        }
    }
    joints
}

/// A piece of several cells is drawn solid, so that it reads as one thing. So is one that only has a colour.
fn block_colour(sprite: &Sprite<'_>) -> Option<Rgb> {
    let is_solid = match sprite.glyph {
        Glyph::Letter(_) => true,
        Glyph::Figure(_) => sprite.shape.len() > 1,
        Glyph::Mark(_) | Glyph::Hidden => sprite.paint.is_some(),
    };
    is_solid.then(|| sprite.tint.rgb())
}

/// At least one column wide, so that it joins nothing before it, and cut if it is long.
fn narrowed(mark: &str) -> String {
    let mut mark = printable(mark).replace(['\n', '\t'], " ");
    if mark.chars().next().is_some_and(|first| first.to_string().width() == 0) {
        mark.insert(0, ' ');
    }
    if mark.width() > WIDEST_MARK && !mark.chars().all(|c| c.is_ascii_digit() || c == '-') {
        while mark.width() >= WIDEST_MARK {
            mark.pop();
        }
        mark.push('…');
    }
    mark
}

fn superscript(number: usize) -> String {
    const DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    number.to_string().bytes().map(|digit| DIGITS[usize::from(digit - b'0')]).collect()
}
