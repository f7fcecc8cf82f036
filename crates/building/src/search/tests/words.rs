use super::*;
use crate::plan::{Footprint, Outline, Plan, RoofShape};
use crate::search::element::Element;
use crate::search::hull;

#[test]
fn what_is_understood_is_said() {
    let mut failures = Vec::new();
    for (text, understood) in [
        ("A red brick CHURCH with a slate roof", "church; walls: red brick; roof: slate"),
        ("a church with no tower", "church; no tower"),
        ("a towerless church", "church; no tower"),
        ("a chapel without turrets or aisles", "chapel; no turret; no aisle"),
        ("a twin-towered minster", "minster; 2 towers"),
        ("a manor with two tall round towers", "manor; 2 towers; round towers; tall towers"),
        ("a college chapel, 40 blocks long and eleven wide", "chapel; 40 long; 11 wide"),
        ("a hall 41x15", "hall; 41 long; 15 wide"),
        ("a church tower one hundred and twenty feet high", "church tower; 37 tall"),
        ("a barn with a length of sixty-five", "barn; 65 long"),
        ("a three-storey house", "house; 3 storeys"),
        ("a house three stories high", "house; 3 storeys"),
        ("a small white thatched cottage by a blue lake", "cottage; short; narrow; low; walls: white; roof: thatch"),
        ("a cottage on a green hill", "cottage"),
        ("walls of sandstone, and roofed with green copper", "walls: sandstone; roof: green copper"),
        ("a brick and stone gatehouse", "gatehouse; walls: brick; dressings: stone"),
        ("a palace of polished blackstone with gold domes", "palace; domes; walls: polished-blackstone; roof: gold"),
        ("a 13th century Early English abbey", "abbey; early-english style"),
        ("a perpendicular gothic hall with stained glass", "hall; perpendicular style; glass: stained"),
        ("a tower in my chapel style", "tower; my-chapel style"),
        ("a castle with a keep, and a steep hipped roof", "castle; a keep; a steep roof; a hipped roof"),
        ("a wizard’s tower, not brick", "wizard tower; walls: not brick"),
        ("a Palladian villa with six columns", "villa; a portico; classical style"),
        ("a bank without columns", "bank; no portico"),
        ("a Roman Catholic church", "church"),
        ("a half-timbered inn", "inn; timber-frame style"),
        ("a lighthouse", "lighthouse"),
        ("something with two towers", "2 towers"),
        ("a place to keep 窓 in 1450", ""),
    ] {
        let found = read(text).understood().join("; ");
        failures.extend((found != understood).then(|| format!("{text}: {found}")));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_builders_style_wins_over_a_word_for_a_built_in_one() {
    let read = Requirements::read("a baroque hall", &["baroque".into()], &FixedChoices::default()).unwrap();
    assert_eq!(read.styles(), ["baroque"]);
}

#[test]
fn flags_take_the_place_of_words_about_the_same_thing() {
    let fixed = FixedChoices {
        template: Some(crate::Template::Chapel),
        style: Some("tudor".into()),
        materials: "roof=copper".parse().unwrap(),
        size: [Some(51), None, None],
        parts: [("turrets".into(), false)].into(),
        ..FixedChoices::default()
    };
    let read = requirements("a gothic brick church, 90 long, with four turrets, a porch and a slate roof", &fixed);
    let understood = "chapel; a porch; 51 long; no turret; tudor style; walls: brick; roof: copper";
    assert_eq!(read.understood().join("; "), understood);

    let with = |part: &str| {
        Requirements::read("", &[], &FixedChoices { parts: [(part.into(), true)].into(), ..FixedChoices::default() })
    };
    assert!(with("moat").is_err());
    for part in crate::Template::ALL.into_iter().flat_map(crate::Template::options) {
        assert!(with(part).is_ok(), "{part}");
    }
}

#[test]
fn a_sentence_is_about_a_building_only_if_that_is_its_subject() {
    assert!(["a gothic chapel", "a dark, ruined castle on a hill"].into_iter().all(names_a_building));
    assert!(!["a red dragon", "a cat on a barn", ""].into_iter().any(names_a_building));
}

/// Those of the first generation, none of which lacks anything that was asked for.
fn first_plans(text: &str) -> Vec<Plan> {
    let (requirements, styles) = (read(text), Styles::built_in());
    let search = Search::new(space(&requirements, &styles, None), 3);
    let genomes = search.propose(0);
    assert!(genomes.len() > 2, "{text}");
    genomes.iter().for_each(|genome| assert_eq!(search.space.unmet(genome), [""; 0], "{text}"));
    genomes.iter().map(|genome| search.space.plan(genome)).collect()
}

fn towers(plan: &Plan) -> Vec<&crate::plan::Volume> {
    plan.volumes.iter().filter(|volume| volume.name.ends_with("tower")).collect()
}

#[test]
fn every_candidate_obeys_the_words() {
    for building in ["chapel", "church", "cathedral", "hall", "house", "palace", "building"] {
        let plans = first_plans(&format!("a {building} with two towers"));
        assert!(plans.iter().all(|plan| towers(plan).len() == 2), "{building}");
    }
    assert!(first_plans("a church with no tower").iter().all(|plan| !plan.volumes.iter().any(Element::is_towering)));
    for plan in first_plans("a red brick house of three storeys, 40 blocks long, with a slate roof") {
        let ranges = plan.volumes.iter().filter(|volume| !Element::is_towering(volume));
        let east = ranges.map(|volume| volume.footprint.bounds()[1][0]).max();
        assert!(east == Some(40) && plan.volumes[0].storeys == Some(3), "{}", plan.to_toml());
        assert_eq!(plan.materials.walls, "brick".parse().ok());
        assert!(["slate", "deepslate-tile"].contains(&plan.materials.roof.unwrap().to_string().as_str()));
    }
    for plan in first_plans("a fortress with four round towers under conical roofs") {
        let is_round = |footprint| matches!(footprint, &Footprint::Boxed { outline: Outline::Round, .. });
        let towers = towers(&plan);
        assert!(
            towers.len() == 4
                && towers.iter().all(|own| is_round(&own.footprint) && own.roof.shape == RoofShape::Conical)
        );
    }
}

#[test]
fn town_houses_stand_in_a_row_and_a_classical_house_is_symmetric() {
    let count = |plan: &Plan, name: &str| plan.volumes.iter().filter(|volume| volume.name.ends_with(name)).count();
    assert!(first_plans("some town houses").iter().all(|plan| count(plan, "house") >= 3));
    assert!(first_plans("a Georgian house").iter().all(|plan| count(plan, "wing") == 2));
}

#[test]
fn a_height_in_words_is_that_of_the_whole_building() {
    let styles = Styles::built_in();
    for plan in first_plans("a tower 60 blocks tall") {
        let style = styles.get(plan.style.as_ref().unwrap()).unwrap();
        let estimate = plan.volumes.iter().map(|volume| hull::top(volume, style)).fold(0.0, f32::max);
        let built = crate::massing::Solid::of(&plan, &styles).unwrap().size()[1];
        assert!(built.abs_diff(60) <= 4, "{built}, estimated as {estimate}\n{}", plan.to_toml());
    }
}

#[test]
fn what_cannot_be_had_is_named_and_the_rest_is_still_obeyed() {
    let (requirements, styles) =
        (read("a castle with a porch, an apse and a mossy roof, 9999999999 long"), Styles::built_in());
    let search = Search::new(space(&requirements, &styles, None), 0);
    let genome = &search.propose(0)[0];
    assert_eq!(search.space.unmet(genome), ["a porch", "an apse", "4294967295 long", "roof: mossy"]);
    assert_eq!(genome.size[0], 400);
}
