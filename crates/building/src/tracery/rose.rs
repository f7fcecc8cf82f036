//! Round windows.

use std::f32::consts::PI;

use lancet_blocks::Direction::{East, West};
use lancet_blocks::Grid;
use lancet_parts::{Token, Tokens, drawn};

use super::arch::Archway;
use super::design::{Tracery, upside_down};
use super::specks::covers;

/// The small roses, each with its outline and its tracery.
const ROSES: [[&str; 2]; 5] = [
    ["F.7 ... L.J", "F.7 ... L.J"],
    ["#F.7# F...7 ..... L...J #L.J#", "#F|7# F.|.7 ++#++ L.|.J #L|J#"],
    [
        "#F^.^7# F.....7 ....... ....... ....... L.....J #L_._J#",
        "#F^|^7# F7L|JF7 ..F^7.. +++.+++ ..L_J.. LJF|7LJ #L_|_J#",
    ],
    [
        "##F^.^7## #F.....7# F.......7 ......... ......... ......... L.......J #L.....J# ##L_._J##",
        "##F^|^7## ##L.|.J## F7#L|J#F7 ..7F^7F.. ++++.++++ ..JL_JL.. LJ#F|7#LJ ##F.|.7## ##L_|_J##",
    ],
    [
        "###F^.^7### ##F.....7## #F.......7# F.........7 ........... ........... ........... L.........J \
         #L.......J# ##L.....J## ###L_._J###",
        "###F^|^7### ##F..|..7## #F7L.|.JF7# F..7L#JF..7 ...JF.7L... +++#...#+++ ...7L.JF... L..JF#7L..J \
         #LJF.|.7LJ# ##L..|..J## ###L_|_J###",
    ],
];

/// Roses of four lobes, from 5 to 8 wide.
const QUATREFOILS: [&str; 4] = [
    "#F.7# F7.F7 ..... LJ.LJ #L.J#",
    "##F7## #7..F# F^..^7 L_.._J #J..L# ##LJ##",
    "##F^7## ##...## F^7.F^7 ....... L_J.L_J ##...## ##L_J##",
    "##F^^7## ##....## F^7..F^7 ........ ........ L_J..L_J ##....## ##L__J##",
];
/// The thickness of a bar, in blocks. A thinner one would break where it runs at a slant.
const BAR: f32 = 0.85;
/// Smaller roses have no room for a ring of openings.
const LEAST_PIERCED: i32 = 9;

impl Tracery {
    /// Of any `diameter`. Each `variant` has another ring of petals or foils, as far as there is room.
    pub fn rose(diameter: i32, variant: u64) -> Self {
        let small = ROSES.iter().map(|rose| rose.map(drawn)).find(|[outline, _]| outline.size()[0] as i32 == diameter);
        let small = small.map(|[outline, bars]| Self::of_bars(Archway::of_head(outline, 0), bars));
        let radius = diameter as f32 / 2.0;
        let circle = || Archway::of_head(traced(diameter, |[x, y]| x.hypot(y) > radius), 0);
        let outline = small.as_ref().map_or_else(circle, |rose| rose.outline.clone());
        let quatrefoil =
            QUATREFOILS.get((diameter - 5) as usize).map(|bars| Self::of_bars(outline.clone(), drawn(bars)));
        // The smallest wheel is only a cross.
        let drawn = Vec::from_iter(quatrefoil.into_iter().chain(small.filter(|_| diameter != 5)));
        let piercings = Piercing::all(diameter);
        let choice = variant as usize % (drawn.len() + piercings.len()).max(1);
        drawn.get(choice).cloned().unwrap_or_else(|| {
            let mut rose = Self::empty(outline);
            if let Some(piercing) = piercings.get(choice - drawn.len()) {
                let bars = with_unbroken_slants(traced(diameter, |point| !piercing.is_open(point)));
                bars.iter().for_each(|([x, y, _], &token)| rose.merge(x as i32, y as i32, token));
            }
            rose.mended()
        })
    }

    /// The stones round a rose, as they are where it stands free.
    pub(super) fn ring(&self) -> impl Iterator<Item = ([i32; 2], Token)> {
        let top = self.outline.height - 1;
        let upper = self.outline.frame().filter(move |([_, y], _)| 2 * y >= top);
        upper.flat_map(move |([x, y], token)| [([x, y], token), ([x, top - y], upside_down(token))])
    }
}

/// A disc of stone with rings of openings in it.
struct Piercing {
    /// The radius of the opening in the middle.
    eye: f32,
    rings: Vec<Petals>,
}

/// Round-headed openings between spokes. With no `foot` they are circles.
#[derive(Clone, Copy)]
struct Petals {
    count: f32,
    /// Whether a spoke stands upright, and not a petal.
    is_turned: bool,
    /// How far from the middle they end, and begin.
    head: f32,
    foot: Option<f32>,
}

impl Petals {
    /// The distance of the middle of a head from the middle of the rose, and its radius.
    fn circle(self) -> [f32; 2] {
        let sine = (PI / self.count).sin();
        let centre = (self.head + BAR / 2.0) / (1.0 + sine);
        [centre, self.head - centre]
    }

    /// How near to the middle the stone round a ring of circles comes.
    fn inner_edge(self) -> f32 {
        let [centre, radius] = self.circle();
        centre - radius - BAR
    }

    fn is_open(self, [x, y]: [f32; 2]) -> bool {
        let half = PI / self.count;
        let distance = x.hypot(y);
        let turned = x.atan2(y) + if self.is_turned { 0.0 } else { half };
        let angle = (turned.rem_euclid(2.0 * half) - half).abs();
        let [along, across] = [distance * angle.cos(), distance * angle.sin()];
        let [centre, radius] = self.circle();
        let is_between_spokes = along < centre && distance * (half - angle).sin() > BAR / 2.0;
        (along - centre).hypot(across) < radius || is_between_spokes && self.foot.is_some_and(|foot| distance > foot)
    }
}

impl Piercing {
    fn all(diameter: i32) -> Vec<Self> {
        let head = diameter as f32 / 2.0;
        let counts: &[f32] = match diameter {
            ..LEAST_PIERCED => &[],
            LEAST_PIERCED..=10 => &[4.0],
            11 => &[8.0],
            12..=14 => &[6.0, 8.0],
            15..=18 => &[8.0, 6.0],
            _ => &[12.0, 8.0],
        };
        let mut all = Vec::new();
        for (&count, is_turned) in counts.iter().flat_map(|count| [(count, false), (count, true)]) {
            let foils = Petals { count, is_turned, head, foot: None };
            let eye = (0.22 * head).max(1.0);
            all.push(Self { eye, rings: vec![Petals { foot: Some(eye + BAR), ..foils }] });
            let inner = foils.inner_edge();
            if inner >= 4.4 {
                let wheel =
                    Petals { count: if inner > 6.0 { 8.0 } else { 4.0 }, is_turned, head: inner, foot: Some(0.0) };
                all.push(Self { eye: 0.0, rings: vec![foils, wheel] });
            } else if count > 4.0 && diameter > 11 {
                all.push(Self { eye: inner + 0.2, rings: vec![foils] });
            }
        }
        all
    }

    fn is_open(&self, point @ [x, y]: [f32; 2]) -> bool {
        x.hypot(y) < self.eye || self.rings.iter().any(|ring| ring.is_open(point))
    }
}

/// The tokens that come nearest to a shape, which is given by points from its middle. One quarter is mirrored.
fn traced(diameter: i32, is_stone: impl Fn([f32; 2]) -> bool) -> Tokens {
    const SAMPLES: [f32; 4] = [-0.375, -0.125, 0.125, 0.375];
    let stairs = [East, West].into_iter().flat_map(|back| [Token::StairBottom(back), Token::StairTop(back)]);
    let shapes =
        Vec::from_iter(stairs.chain([Token::WallPost, Token::SlabBottom, Token::SlabTop, Token::Air, Token::Full]));
    let middle = (diameter - 1) as f32 / 2.0;
    Grid::from_fn([diameter as usize, diameter as usize, 1], |[x, y, _]| {
        let [x, y] = [x, y].map(|along| along as f32 - middle);
        let points = SAMPLES.into_iter().flat_map(|dx| SAMPLES.map(|dy| [dx, dy]));
        let stone = Vec::from_iter(points.map(|point @ [dx, dy]| (point, is_stone([x.abs() + dx, y.abs() + dy]))));
        // A gap in a bar is worse than a thick one.
        let error = |token: &Token| -> usize {
            let wrong = stone.iter().filter(|&&(point, is_stone)| covers(*token, point) != is_stone);
            wrong.map(|&(_, is_stone)| if is_stone { 3 } else { 2 }).sum()
        };
        // A post that stood off the axis would look like a stray pin.
        let is_in_line = |token: &Token| x == 0.0 || *token != Token::WallPost;
        let is_even =
            |token: &Token| (x != 0.0 || token.mirrored() == *token) && (y != 0.0 || upside_down(*token) == *token);
        let token = shapes.iter().copied().filter(is_even).filter(is_in_line).min_by_key(error).unwrap_or(Token::Air);
        let token = if x < 0.0 { token.mirrored() } else { token };
        if y < 0.0 { upside_down(token) } else { token }
    })
}

/// Where two stones meet only at a corner, a stair joins them on the side towards the rose's horizontal axis.
fn with_unbroken_slants(bars: Tokens) -> Tokens {
    let [_, height, _] = bars.size();
    let at = |pos, step: [isize; 2]| bars.beside(pos, [step[0], step[1], 0]).map_or(Token::Air, |next| bars[next]);
    Grid::from_fn(bars.size(), |pos @ [_, y, _]| {
        let outwards = if 2 * y + 1 > height { 1 } else { -1 };
        let joins = |side: isize| {
            let is_stone = |step| at(pos, step) != Token::Air;
            is_stone([side, 0]) && is_stone([0, outwards]) && !is_stone([side, outwards])
        };
        let soffit = match [joins(-1), joins(1)] {
            _ if bars[pos] != Token::Air || 2 * y + 1 == height => return bars[pos],
            [true, false] => Token::StairTop(West),
            [false, true] => Token::StairTop(East),
            [true, true] => Token::SlabTop,
            [false, false] => Token::Air,
        };
        if outwards > 0 { soffit } else { upside_down(soffit) }
    })
}
