//! How each screen looks in the smallest terminal that it is made for, and in each kind of terminal.

use ratatui::style::{Color, Modifier};
use ratatui_image::picker::{Picker, ProtocolType};

use super::*;

fn plain(prepare: impl FnOnce(&Workspace)) -> Bench {
    Bench { size: [80, 24], ..Bench::with(Painter::new(Colours::None, None), prepare) }
}

#[test]
fn snapshots() {
    let mut bench = plain(|_| ());
    for (name, keys) in [
        ("windows", ""),
        ("help", "?"),
        ("palette", "{esc}:dup"),
        ("filter", "{esc}/style:y sort:-height"),
        ("no_match", " lights:9"),
        ("bulk_labels", "{esc}  e"),
        ("queue", "{esc}{esc}L2"),
        ("tokens_and_patches", "\ntpl"),
        ("editor", "{esc}{esc}nsk{right}sss"),
        ("no_runs", "{esc}{esc}2"),
        ("train", "t\t"),
        ("no_model", "{esc}4"),
        ("fault", "2p"),
    ] {
        insta::assert_snapshot!(name, bench.after(keys));
    }
    bench.size = [120, 36];
    bench.after("\n1");
    bench.find_in_a_wall();
    bench.size = [80, 24];
    insta::assert_snapshot!("review", bench.after("L"));
    insta::assert_snapshot!("box", bench.after("b\tlk"));
}

#[test]
fn a_failed_run_shows_why_beside_its_curves() {
    let mut started = String::new();
    let mut bench = plain(|workspace| {
        let run = train(workspace);
        started = run.settings.created.to_zoned(jiff::tz::TimeZone::system()).strftime("%e %b %H:%M").to_string();
        let step = |step: u8| {
            let losses = serde_json::json!({ "layout": 8.0 / f32::from(step), "layout_validation": 2.0 + f32::from(step) / 8.0 });
            format!("{{\"event\":\"step\",\"step\":{step},\"seconds\":1,\"losses\":{losses}}}\n")
        };
        let events =
            String::from_iter((1..=16).map(step)) + "{\"event\":\"failed\",\"message\":\"the disk is full\"}\n";
        files::write(&run.path.join("events.jsonl"), events.as_bytes()).unwrap();
        std::fs::remove_file(run.picture()).unwrap();
        std::fs::rename(&run.path, workspace.runs().join("a-run")).unwrap();
    });
    insta::assert_snapshot!("failed_run", bench.after("2").replace(&started, "26 Dec 21:00"));
    insta::assert_snapshot!("one_chart", bench.after("]L+").replace(&started, "26 Dec 21:00"));
}

#[test]
fn without_colour_choices_are_marked_in_reverse_video() {
    let cells = plain(|_| ()).settled().content;
    assert!(cells.iter().all(|cell| [cell.fg, cell.bg] == [Color::Reset; 2]));
    let marked = cells.iter().filter(|cell| cell.modifier.contains(Modifier::REVERSED));
    assert_eq!(String::from_iter(marked.map(|cell| cell.symbol())), " 1 Windows  all arch-with…");
}

/// Text in a fixed colour would be unreadable on somebody's theme, unless its ground is fixed too.
#[test]
fn with_256_colours_no_others_are_used_and_fixed_ink_has_a_fixed_ground() {
    let mut bench = Bench::with(Painter::new(Colours::Indexed, None), |workspace| drop(train(workspace)));
    for keys in ["", "\nt", "v", "{esc}L", "E", "{esc}{esc}2", "3", "4", "]", "]"] {
        bench.after(keys);
        for cell in bench.settled().content.iter().filter(|cell| cell.symbol() != " ") {
            assert!(![cell.fg, cell.bg].iter().any(|colour| matches!(colour, Color::Rgb(..))), "{keys}: {cell:?}");
            assert!(!matches!(cell.fg, Color::Indexed(_)) || cell.bg != Color::Reset, "{keys}: {cell:?}");
        }
    }
}

#[test]
fn each_protocol_draws_the_pictures_that_no_dialog_covers() {
    for (protocol, start) in
        [(ProtocolType::Kitty, "\u{10eeee}"), (ProtocolType::Sixel, "\u{1b}P"), (ProtocolType::Iterm2, "\u{1b}]1337")]
    {
        let mut picker = Picker::halfblocks();
        picker.set_protocol_type(protocol);
        let mut bench = Bench::with(Painter::new(Colours::True, Some(Graphics::new(picker))), |_| ());
        assert!(bench.after("\n").contains(start));
        let covered = bench.after("?");
        assert!(!covered.contains(start) && covered.contains("Keys in View"));
    }
}

#[test]
fn the_users_keys_reach_dispatch_the_footer_the_help_and_the_advice() {
    let mut bench = plain(|workspace| files::write(&workspace.keys_file(), b"train = 'ctrl-t'\nquit = 'Q'").unwrap());
    bench.shows("2tq", &["Press Ctrl-t to train", "Q quit"]);
    bench.shows("?", &["Ctrl-t    train a window model"]);
    bench.shows("{esc}{ctrl-t}", &["Train a window model"]);
    files::write(&bench.workspace.keys_file(), b"\ntrain = 'meta'").unwrap();
    bench.shows("{esc}1R", &["keys.toml: line 2"]);
    assert!(!bench.app.is_done());
    bench.after("\nQ");
    assert!(bench.app.is_done());
}

#[test]
fn the_mouse_chooses_selects_opens_scrolls_and_paints() {
    let mut bench = Bench::new();
    bench.after("+");
    bench.click(MouseButton::Right, "branching");
    bench.shows("", &["1 selected", "2 of 62"]);
    bench.mouse(MouseEventKind::ScrollDown, [5, 5]);
    bench.shows("", &["6 of 62"]);
    (0..2).for_each(|_| bench.click(MouseButton::Left, "crossed-bars-rou…"));
    bench.shows("", &["View", "7×"]);
    bench.mouse(MouseEventKind::Drag(MouseButton::Left), [30, 9]);
    bench.shows("", &["arrows turn"]);
    bench.click(MouseButton::Left, "Esc back");
    bench.click(MouseButton::Left, "2 Runs");
    bench.shows("", &["No runs yet"]);
    bench.after("n");
    bench.click(MouseButton::Left, "J  L");
    bench.mouse(MouseEventKind::Down(MouseButton::Left), [33, 4]);
    bench.shows("", &["not saved", "here: STAIR_BOT_E"]);
}

#[test]
fn the_palette_reaches_other_tabs_and_commands_without_keys() {
    let mut bench = Bench::new();
    bench.shows("2:duplic\n", &["No window here repeats another"]);
    bench.shows(":doctor\n", &["62 windows, 0 runs", "block characters"]);
    bench.shows("{esc}:patches\n\n", &["of 62 windows"]);
    bench.shows("M", &["Patches: "]);
}

#[test]
fn the_doctor_reads_the_keys_file_afresh() {
    let mut bench = Bench::new();
    files::write(&bench.workspace.keys_file(), b"trian = 'f9'").unwrap();
    bench.shows(":doctor\n", &["keys.toml", "trian"]);
}

#[test]
fn pictures_fit_the_space() {
    let mut bench = Bench::new();
    for (size, samples) in [([110, 32], 8), ([80, 24], 4)] {
        bench.size = size;
        let screen = bench.after("3{home}");
        let is_captioned = |number: usize| screen.lines().skip(3).any(|line| line.contains(&format!("   {number}   ")));
        assert!((1..=samples).all(is_captioned), "{screen}");
    }
    bench.size = [110, 32];
    bench.shows("", &["new", "nearest in training"]);
}

#[test]
fn the_dream_form_shows_its_main_fields_until_another_is_wanted() {
    let mut bench = Bench::new();
    let folded = bench.after("d");
    assert!(
        folded.contains("21 more settings") && folded.contains(" to 100") && !folded.contains("Symmetry"),
        "{folded}"
    );
    bench.shows("\t\t\t\t", &["Symmetry"]);
    bench.shows("stone{up}{up}", &["Symmetry"]);
}

#[test]
fn a_first_start_opens_on_a_building_and_a_later_one_on_the_users_windows() {
    let mut bench = Bench::new();
    bench.app.welcome();
    bench.shows("", &["This is a chapel", "chapel, "]);
    bench.after("1");
    bench.find_in_a_wall();
    let mut later = bench.another();
    later.app.welcome();
    later.shows("", &["1 of 64"]);
}
