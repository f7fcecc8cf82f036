use super::*;

const SMALL: &str = "a tiny cottage";

fn outcome(search: &Search) -> Vec<(Genome, f32)> {
    search.population().iter().map(|individual| (individual.genome.clone(), individual.loss)).collect()
}

#[test]
fn the_scorer_decides_what_the_words_leave_open_and_a_restored_search_goes_on_alike() {
    let (requirements, styles) = (read("a tiny Early English cottage"), Styles::built_in());
    let [mut whole, mut resumed] = [(); 2].map(|()| Search::new(space(&requirements, &styles, None), 1));
    let first = whole.step(0, &LikesRed).unwrap().best;
    for step in 1..3 {
        whole.step(step, &LikesRed);
    }
    resumed.restore(whole.population().to_vec());
    let [last, _] = [&mut whole, &mut resumed].map(|search| search.step(3, &LikesRed).unwrap().best);
    assert!(last < first, "{first} to {last}");
    assert!(outcome(&whole) == outcome(&resumed) && whole.picture() == resumed.picture());

    let best = Vec::from_iter(whole.best(3).into_iter().map(|own| whole.space.describe(&own.genome)));
    assert!(best.len() == 3 && ["brick", "red", "pink"].iter().any(|word| best[0].contains(word)), "{best:?}");
    let plans = Vec::from_iter(whole.population().iter().map(|own| whole.space.plan(&own.genome)));
    assert!(plans.iter().enumerate().all(|(place, plan)| !plans[..place].contains(plan)));
}

#[test]
fn a_builders_own_style_is_tried_until_it_is_withdrawn() {
    let mut styles = Styles::built_in();
    styles.add("mine", "mine.toml".as_ref(), "extends = 'oxford'\n[materials]\nwalls = 'red_concrete'").unwrap();
    let requirements = read(SMALL);
    let own_styles = ["mine".to_owned()];
    let mut search = Search::new(SearchSpace { own_styles: &own_styles, ..space(&requirements, &styles, None) }, 1);
    for step in 0..2 {
        search.step(step, &LikesRed);
    }
    assert!(search.population().iter().any(|own| own.genome.style == "mine"));

    let mut without = Search::new(space(&requirements, &styles, None), 1);
    without.restore(search.population().to_vec());
    assert!(!without.population().is_empty() && without.population().iter().all(|own| own.genome.style != "mine"));
}

#[test]
fn whatever_is_mutated_can_be_built() {
    let (requirements, styles) = (read(""), Styles::built_in());
    let space = space(&requirements, &styles, None);
    let faults = Vec::from_iter((0..600).filter_map(|index| {
        let plan = space.plan(&space.random(7, index, 12));
        plan.check().err().map(|fault| format!("{index}: {fault}\n{}", plan.to_toml()))
    }));
    assert!(faults.is_empty(), "{} faults, such as {}", faults.len(), faults[0]);
}

#[test]
fn every_material_in_stock_exists() {
    for stock in stock::Slot::ALL.into_iter().flat_map(stock::Slot::stock) {
        for name in [stock.material].iter().chain(stock.dressings) {
            assert!(name.parse::<crate::Material>().is_ok(), "{name}");
        }
    }
}

/// As if the prompt were like only those descriptions that hold `word`.
fn near(word: &str, requirements: &Requirements) -> Affinities {
    let compare = |texts: &[&str]| Ok::<_, ()>(texts.iter().map(|text| f32::from(text.contains(word)) / 2.0).collect());
    Affinities::measure(requirements, compare).unwrap()
}

#[test]
fn the_style_that_is_nearest_in_meaning_is_tried_most_unless_the_words_name_another() {
    let styles = Styles::built_in();
    for (text, word, style) in [
        ("a house in Bruges", "flemish", "flemish"),
        ("a house in Bath", "georgian", "georgian"),
        ("a half-timbered house in Bruges", "flemish", "timber-frame"),
    ] {
        let requirements = read(text);
        let affinities = near(word, &requirements);
        let first = Search::new(SearchSpace { affinities, ..space(&requirements, &styles, None) }, 0).propose(0);
        assert!(first.iter().filter(|genome| genome.style == style).count() >= 6, "{text}");
    }
}

#[test]
fn a_style_that_is_known_by_its_materials_keeps_all_but_those_that_are_named() {
    let (requirements, styles) = (read("a half-timbered house with a slate roof"), Styles::built_in());
    let space = space(&requirements, &styles, None);
    for index in 0..50 {
        let materials = space.plan(&space.random(0, index, 12)).materials;
        assert_eq!(Vec::from_iter(materials.given().map(|(key, _)| key)), ["roof"]);
    }
}

#[test]
fn the_kind_that_is_nearest_in_meaning_is_tried_first_unless_the_words_name_another() {
    let styles = Styles::built_in();
    for (text, kind) in [("somewhere for cows", "barn"), ("a cottage for a cowherd", "cottage")] {
        let requirements = read(text);
        let search = Search::new(
            SearchSpace { affinities: near("barn", &requirements), ..space(&requirements, &styles, None) },
            0,
        );
        assert_eq!(search.propose(0)[0].kind(), kind);
    }
}
