//! The Build screen.

use lancet_app::commands::build::{ANY_SOURCE, BuildRequest, GenerateRequest, LikeRequest, SearchFlags, SourceRequest};
use lancet_app::window_model::ModelLibrary;
use lancet_blocks::schematic;

use super::*;

/// To the house, which is the last template and the quickest.
const HOUSE: &str = "5B";

#[test]
fn the_build_screen_shows_the_building_beside_its_choices() {
    let mut bench = Bench { size: [80, 24], ..Bench::with(Painter::new(Colours::None, None), |_| ()) };
    let plan = "[[volume]]\nsize = [21, 9]\neaves = 8\n";
    files::write(&bench.workspace.schematics().join("barn.toml"), plan.as_bytes()).unwrap();
    let screen = bench.after(&format!("{HOUSE}xxeeu6"));
    // The picture and the counts are the generator's, and change with it.
    let panel = screen.lines().map(|line| String::from_iter(line.chars().skip(50))).skip(2).take(12);
    let frame = [screen.lines().next(), screen.lines().last()].into_iter().flatten().map(String::from);
    insta::assert_snapshot!("build", Vec::from_iter(frame.chain(panel)).join("\n"));
    assert!(screen.contains("windows") && screen.chars().filter(|c| "░▒▓█▀▄".contains(*c)).count() > 100, "{screen}");

    let turned = bench.after("{left}");
    assert!(turned != screen && bench.after("+") != turned && bench.after("g") == screen);
    bench.shows("pbarn\n", &["barn, perpendicular", "barn.toml"]);
    assert!(!bench.after("").contains("length"));
}

#[test]
fn what_is_sent_is_what_was_chosen_even_before_it_is_drawn() {
    let mut bench = Bench::new();
    bench.shows(&format!("{HOUSE}erw"), &["//schem load house-early-english"]);
    let source = SourceRequest { style: Some("early-english".into()), ..SourceRequest::new("house") };
    let request = GenerateRequest { source, ..GenerateRequest::default() };
    let expected = request.run(&bench.workspace, &ModelLibrary::new(DeviceChoice::Cpu), 1, &|_| {}).unwrap();
    let sent = schematic::read(&bench.workspace.schematics().join("house-early-english.schem"), None).unwrap();
    assert!(sent.build_with_voids().unwrap() == expected.building.build);
    bench.shows("W\n", &["house-early-english.schem", "Replace"]);
}

#[test]
fn a_saved_plan_can_be_opened_and_follows_its_file() {
    let mut bench = Bench::new();
    bench.shows(&format!("{HOUSE}P\n"), &["Wrote"]);
    bench.shows("phouse\n", &["house.toml", "windows"]);
    files::write(&bench.workspace.schematics().join("house.toml"), b"[[volume]]\nsize = [9, 9]\neaves = 1\n").unwrap();
    bench.shows("{f5}", &["line 3"]);
    bench.shows("B", &["house, "]);
}

#[test]
fn a_model_is_measured_and_its_plan_is_shown_over_it_even_once_edited() {
    let mut bench = Bench::with(Painter::new(Colours::True, None), |workspace| {
        let house = include_bytes!("../../../tests/fixtures/house.obj");
        files::write(&workspace.schematics().join("barn.obj"), house).unwrap();
    });
    bench.shows("5pbarn\n\t2\n", &["barn.obj", "plan and model", "1 volume, 9", "Guessed that y"]);
    bench.shows("m", &["windows", "1 door"]);
    bench.shows("mP\n", &["Wrote"]);
    let plan = bench.workspace.schematics().join("barn.toml");
    files::write(&plan, files::read_text(&plan).unwrap().replace("[16, 12]", "[8, 12]").as_bytes()).unwrap();
    bench.shows("pbarn.toml\n", &["barn.toml", "plan and model", "1 volume, 4"]);
}

#[test]
fn a_finished_build_joins_the_styles() {
    let mut bench = Bench::new();
    bench.shows(&format!("{HOUSE}W\n"), &["Wrote"]);
    bench.shows("Khouse-built\n", &["house, house-built", "like house-built", "copied"]);
    bench.shows("T", &["drawn anew"]);
    assert!(!bench.after("E").contains("tracery "));
    bench.shows("e", &["like house-built", "drawn anew"]);
}

#[test]
fn a_draft_keeps_the_tracery_that_is_known_and_draws_the_rest_by_rule() {
    let bench = Bench::new();
    let workspace = &bench.workspace;
    let request = GenerateRequest { source: SourceRequest::new("chapel"), ..GenerateRequest::default() };
    let finished = request.run(workspace, &ModelLibrary::new(DeviceChoice::Cpu), 1, &|_| {}).unwrap();
    let draft = |known| request.draft(workspace, 1, known).unwrap();
    assert!(draft(finished.known_tracery).build == finished.building.build);
    let by_rule = draft(Default::default());
    assert!(by_rule.windows == finished.building.windows && by_rule.build != finished.building.build);
}

#[test]
fn an_example_is_learned_again_only_when_its_file_has_changed() {
    let mut bench = Bench::new();
    bench.shows(&format!("{HOUSE}W\n"), &["Wrote"]);
    let example = bench.workspace.schematics().join("house-built.schem");
    let like = LikeRequest { builds: vec![example.clone()], ..LikeRequest::default() };
    let request = GenerateRequest { source: SourceRequest::new("house"), like, ..GenerateRequest::default() };
    let draft = || request.clone().draft(&bench.workspace, 0, Default::default());
    let first = draft().unwrap().build;

    let saved_at = example.metadata().unwrap().modified().unwrap();
    let emptied = std::fs::File::create(&example).unwrap();
    emptied.set_modified(saved_at).unwrap();
    assert!(draft().unwrap().build == first);
    emptied.set_modified(saved_at + Duration::from_secs(5)).unwrap();
    assert!(draft().is_err());
}

#[test]
fn escape_keeps_the_choices_and_backspace_clears_them() {
    let mut bench = Bench::new();
    bench.shows(&format!("{HOUSE}e{{esc}}"), &["house, early-english", "b goes on to chapel"]);
    bench.shows("{backspace}", &["house, tudor"]);
}

#[test]
fn a_search_is_asked_for_in_a_form_and_its_buildings_open_on_the_build_screen() {
    let mut bench = Bench::with(Painter::new(Colours::True, None), |workspace| {
        let guide = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/tiny-siglip");
        let search = SearchFlags {
            prompt: Some("tiny hut".into()),
            steps: Some(1),
            guide: Some(guide.into()),
            ..SearchFlags::default()
        };
        let source = SourceRequest { style: Some("tudor".into()), ..SourceRequest::new(ANY_SOURCE) };
        let generate = GenerateRequest { source, ..GenerateRequest::default() };
        let out = workspace.schematics().join("hut.schem");
        let request = BuildRequest { out, generate, search, picture: None, force: false };
        let options = run::RunOptions {
            device: DeviceChoice::Cpu,
            queues: false,
            interrupt: &false.into(),
            observer: &mut |_| (),
            guides: &guides::Guides::default(),
        };
        let plan = request.plan_search(workspace, &ModelLibrary::new(DeviceChoice::Cpu)).unwrap();
        plan.start(workspace, 7, options).unwrap();
    });
    bench.shows("2", &["build", "finished", "Understood: hut"]);
    bench.shows("\n", &["Opened 3 buildings", "tiny-hut-1.toml", "windows"]);
    bench.shows("b", &["tiny-hut-2.toml"]);
    bench.shows("/\n", &["Build from words or a photo", "the prompt is empty"]);
}
