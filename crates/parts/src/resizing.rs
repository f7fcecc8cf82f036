//! Making a real window wider or taller, through all its layers, so that its jambs and mouldings keep their shape.

use lancet_blocks::{BlockState, Build, Kind, settled};

use crate::dataset::fits;
use crate::{Anatomy, Token, Tokens, tokenise};

/// With `growth` more columns between its jambs. `None` if it has no lights, or no middle column for an odd growth.
pub fn widened(part: &Build, growth: usize) -> Option<Build> {
    let wider = (0..growth / 2).try_fold(part.clone(), |part, _| wider_by_two(&part))?;
    let [width, height, depth] = wider.size();
    let grown = match growth % 2 {
        0 => wider,
        _ if Anatomy::measure(&tokenise(&wider)).width.is_multiple_of(2) => return None,
        _ => wider.rearranged([width + 1, height, depth], |[x, y, z]| [x - usize::from(x > width / 2), y, z]),
    };
    fits(grown.size()).then(|| if growth > 0 { settled(&grown) } else { grown })
}

/// With rows of its lights repeated or left out. `None` if that would leave it none.
pub fn heightened(part: &Build, height: usize) -> Option<Build> {
    let [width, own, depth] = part.size();
    let zones = Anatomy::measure(&tokenise(part)).zones;
    let lights = (height + zones.lights).checked_sub(own).filter(|&rows| rows > 0 && zones.lights > 0)?;
    let source = |y: usize| match y.checked_sub(zones.sill) {
        Some(row) if row < lights => zones.sill + (2 * row + 1) * zones.lights / (2 * lights),
        Some(_) => y + own - height,
        None => y,
    };
    Some(settled(&part.rearranged([width, height, depth], |[x, y, z]| [x, source(y), z])))
        .filter(|part| fits(part.size()))
}

/// A row of the wider part.
#[derive(Clone, Copy)]
enum Row {
    /// This one of the old part, with a column repeated inside each jamb.
    Spread(usize),
    /// This one as it is, with more wall on each side.
    Centred(usize),
}

/// The outer lights each gain a column. An arch gains a step at its springing, and so does a foot that is shaped like one.
fn wider_by_two(part: &Build) -> Option<Build> {
    let tokens = tokenise(part);
    let anatomy = Anatomy::measure(&tokens);
    let face = anatomy.face_of(&tokens);
    let [width, height, depth] = part.size();
    let middle_row = anatomy.zones.sill + anatomy.zones.lights / 2;
    let jamb = (0..width).find(|&x| anatomy.lights > 0 && !face[[x, middle_row, 0]].is_open())?;
    let first = (jamb..width).find(|&x| face[[x, middle_row, 0]].is_open())?;
    let last = first + anatomy.width - 1;
    if last >= width {
        return None;
    }
    let below = (0..=middle_row).rev();
    let [foot, head] = [springing(&face, [first, last], below), springing(&face, [first, last], middle_row..height)];
    let spread = foot.unwrap_or(0)..=head.unwrap_or(height - 1);
    let under = foot.into_iter().flat_map(|foot| 0..=foot).map(Row::Centred);
    let over = head.into_iter().flat_map(|head| head..height).map(Row::Centred);
    let rows = Vec::from_iter(under.chain(spread.map(Row::Spread)).chain(over));

    Some(Build::from_fn([width + 2, rows.len(), depth], |[x, y, z]| match rows[y] {
        Row::Spread(y) => {
            // The stair that rounds off a jamb is not repeated, but what lies next to it.
            let is_shoulder =
                matches!(face[[first, y, 0]], Token::StairTop(back) | Token::StairBottom(back) if back.step()[0] != 0);
            let inset = usize::from(is_shoulder && last - first > 1);
            part[[x - usize::from(x > first + inset) - usize::from(x > last + 1 - inset), y, z]].clone()
        }
        Row::Centred(y) => {
            let own = &part[[x.clamp(1, width) - 1, y, z]];
            let is_wall = (1..=width).contains(&x) || Kind::of(own) == Kind::Full;
            if is_wall { own.clone() } else { BlockState::air() }
        }
    }))
}

/// The last of `rows` in which the opening still reaches its jamb, if it narrows from there and does not end square.
fn springing(face: &Tokens, [first, last]: [usize; 2], rows: impl Iterator<Item = usize>) -> Option<usize> {
    let is_solid = |x, y| crate::measure::outline::is_solid(face[[x, y, 0]]);
    let mut rows = rows.peekable();
    let end = std::iter::from_fn(|| rows.next_if(|&y| !is_solid(first, y))).last()?;
    let goes_on = rows.next().is_some_and(|next| (first..=last).any(|x| face[[x, next, 0]].is_open()));
    (goes_on || matches!(face[[first, end, 0]], Token::StairTop(_))).then_some(end)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{drawn, materialise};

    fn grown(part: &str, growth: usize) -> Option<Tokens> {
        widened(&materialise(&drawn(part)), growth).map(|part| tokenise(&part))
    }

    #[test]
    fn an_arch_gains_a_step_with_its_hood_and_a_square_head_stays_square() {
        let hooded = ".J#L. JF.7L ..... ..... ..... / ##### #F.7# #...# #...# #nnn#";
        let wider = "..J#L.. .JF.7L. JF...7L ....... ....... ....... / ####### ##F.7## #F...7# #.....# #.....# #nnnnn#";
        assert_eq!(grown(hooded, 2), Some(drawn(wider)));
        assert_eq!(grown("##### #.|.# #.|.# #####", 2), Some(drawn("####### #..|..# #..|..# #######")));
        assert_eq!(grown("#### #..# #..# ####", 1), None);
    }

    #[test]
    fn only_the_lights_change_their_height() {
        let part = materialise(&drawn("##### #F.7# #...# #...# #nnn#"));
        let rows = |height| heightened(&part, height).map(|part| tokenise(&part));
        assert_eq!([rows(6), rows(3)], [Some(drawn("##### #F.7# #...# #...# #...# #nnn#")), None]);
    }
}
