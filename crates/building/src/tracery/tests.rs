use lancet_parts::{Anatomy, Flaw, Token, drawn, flaws, light_row};

use super::*;

fn window(order: &WindowOrder, label: &str, seed: u64) -> Tokens {
    order.check(label).unwrap();
    order.draw(label, seed, &mut RuleTracery)
}

#[test]
fn a_window_of_every_width_and_head_is_sound_and_symmetric() {
    let mut faults = Vec::new();
    for (head, width) in Arch::ALL.into_iter().flat_map(|head| (1..=WIDEST_WINDOW).map(move |width| (head, width))) {
        let label = [PERPENDICULAR, "geometric", MULLIONED, RETICULATED][(width + head as usize) % 4];
        let order =
            WindowOrder { width: Some(width), head: Some(head), has_hood: width % 4 == 1, ..WindowOrder::default() };
        let window = window(&order, label, width as u64);
        let mut found = flaws(&window, width, Anatomy::measure(&window).lights);
        found.retain(|flaw| Flaw::GRAVE.contains(flaw) || *flaw == Flaw::Lopsided);
        faults.extend(found.into_iter().map(|flaw| (head, width, label, flaw)));
    }
    assert_eq!(faults, []);
}

#[test]
fn a_great_window_has_the_lights_and_the_transoms_that_were_asked_for() {
    for (width, lights) in [(13, 4), (17, 6), (23, 9), (25, 9), (25, 8), (21, 7), (26, 9)] {
        // Panels may repeat the row of the lights, so the tiers are counted against a window without transoms.
        let tiers = |transoms| {
            let [width, height, lights, transoms] = [width, 50, lights, transoms].map(Some);
            let order = WindowOrder { width, height, lights, transoms, ..WindowOrder::default() };
            let window = window(&order, PERPENDICULAR, 0);
            assert_eq!(Some(Anatomy::measure(&window).lights), lights, "{width:?}");
            let rows = window.rows();
            rows.chunk_by(|a, b| a == b).filter(|stack| stack[0] == rows[1]).count()
        };
        assert_eq!(tiers(2), tiers(0) + 2, "{lights} in {width}");
    }
    assert!(light_row(5, 4).is_none());
    let crowded = WindowOrder { width: Some(5), lights: Some(4), ..WindowOrder::default() };
    assert_eq!(crowded.check(MULLIONED), Err(BadWindow::Lights { lights: 4, width: 5 }));
}

#[test]
fn every_light_of_a_great_window_has_a_pointed_head_under_a_net_or_under_panels() {
    let order = WindowOrder { width: Some(15), lights: Some(4), ..WindowOrder::default() };
    for (label, expected) in [
        (RETICULATED, "#J^L.J^L.J^L.J^L# #F.7_F.7_F.7_F.7# #...|...|...|...#"),
        (PERPENDICULAR, "#.|.|.|.#.|.|.|.# #J^L|J^L#J^L|J^L# #F.7#F.7#F.7#F.7#"),
    ] {
        let [window, expected] = [window(&order, label, 0), drawn(expected)];
        assert!(window.rows().windows(3).any(|rows| rows == expected.rows()), "{label}");
    }
}

/// Answers with one design, stretched to the height of the request.
struct OneWindow(Vec<usize>);

impl TracerySource for OneWindow {
    fn draw(&mut self, requests: &[TraceryRequest]) -> Vec<Option<Tokens>> {
        self.0.extend(requests.iter().map(|request| request.width));
        let window = |request: &TraceryRequest| {
            let lights = "#..|..# ".repeat(request.outline.size()[1] - 7);
            Some(drawn(&format!("..J#L.. .JF.7L. JF7_F7L #..|..# #LJ#LJ# #F7|F7# {lights} #nnnnn#")))
        };
        requests.iter().map(window).collect()
    }
}

#[test]
fn the_model_draws_the_sub_arches_and_another_head_cuts_its_design_off() {
    let has_row = |window: &Tokens, row: &str| window.rows().contains(&drawn(row).cells());
    let mut source = OneWindow(Vec::new());
    let order = WindowOrder { width: Some(11), lights: Some(4), ..WindowOrder::default() };
    assert!(has_row(&order.draw("geometric", 0, &mut source), "#LJ#LJ#LJ#LJ#"));
    let order = WindowOrder { width: Some(5), head: Some(Arch::Round), ..WindowOrder::default() };
    let round = order.draw("geometric", 0, &mut source);
    assert!(has_row(&round, ".JF^7L.") && has_row(&round, "#LJ#LJ#"));
    assert_eq!(source.0, [5, 5]);
}

#[test]
fn every_rose_is_one_piece_with_glass_in_it() {
    for (diameter, variant) in
        (3..=WIDEST_WINDOW as i32).flat_map(|diameter| (0..4).map(move |variant| (diameter, variant)))
    {
        let rose = Tracery::rose(diameter, variant).ringed();
        let found = flaws(&rose, 0, 0);
        assert!(!found.contains(&Flaw::Pieces) && !found.contains(&Flaw::Lopsided), "{diameter} {variant}");
        let stone = rose.cells().iter().filter(|&&token| token == Token::Full).count();
        assert!(2 * stone < rose.cells().len(), "{diameter} {variant}");
    }
}

#[test]
fn flush_tracery_forks_its_mullion_into_a_net_of_walls() {
    let design = Commission::new(Archway::new(Arch::Square, 5, 9), "geometric").flush();
    let expected = "####### #.|.|.# #|...|# #.|.|.# #..|..# #..|..# #..|..# #..|..# #..|..# #..|..# #nnnnn#";
    assert_eq!(design.framed().rows()[1..], drawn(expected).rows()[1..]);
}
