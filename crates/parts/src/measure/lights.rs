//! Sharing an opening among lights.

use crate::Token;

/// One row of `lights` lights in an opening of `width`, jambs included, if they fit. It is symmetric: where need be
/// the middle lights are wider, or the middle mullion is doubled.
pub fn light_row(width: usize, lights: usize) -> Option<Vec<Token>> {
    let is_doubled = lights.is_multiple_of(2) && width.is_multiple_of(2);
    let open =
        (width + 1).checked_sub(lights + usize::from(is_doubled)).filter(|&open| lights > 0 && open >= lights)?;
    let least = open / lights;
    let spare = open % lights;

    let mut row = vec![Token::Full];
    for light in 0..lights {
        // Half-lights from the middle: 0 for a central light, then 2, 4; or 1, 3 without one.
        let offset = (2 * light + 1).abs_diff(lights);
        let is_wider = if offset == 0 { spare % 2 == 1 } else { offset.div_ceil(2) <= spare / 2 };
        let mullions = if light == 0 { 0 } else { 1 + usize::from(is_doubled && 2 * light == lights) };
        row.extend([Token::WallPost].repeat(mullions));
        row.extend([Token::Air].repeat(least + usize::from(is_wider)));
    }
    row.push(Token::Full);
    Some(row)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_symmetric_and_have_the_lights_asked_for() {
        for (width, lights) in (1..30).flat_map(|width| (1..=width).map(move |lights| (width, lights))) {
            let Some(row) = light_row(width, lights) else {
                assert!(2 * lights > width + 1, "{lights} in {width}");
                continue;
            };
            assert_eq!(row.len(), width + 2);
            assert!(row.iter().eq(row.iter().rev()));
            assert_eq!(row.split(|&token| token != Token::Air).filter(|run| !run.is_empty()).count(), lights);
        }
        let glyphs =
            |width, lights| light_row(width, lights).unwrap().iter().map(|token| token.glyph()).collect::<String>();
        assert_eq!([glyphs(5, 2), glyphs(6, 2), glyphs(9, 3)], ["#..|..#", "#..||..#", "#..|...|..#"]);
    }
}
