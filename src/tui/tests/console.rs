//! Keys as Windows' console reports them.

use crossterm::event::{KeyEvent, KeyEventKind};

use super::*;

/// Presses and releases each of `text`, all in one burst.
fn strike(bench: &mut Bench, text: &str, modifiers: KeyModifiers) {
    let stroke = |c| {
        [KeyEventKind::Press, KeyEventKind::Release]
            .map(|kind| Event::Key(KeyEvent::new_with_kind(KeyCode::Char(c), modifiers, kind)))
    };
    events::from_console(text.chars().flat_map(stroke).collect()).into_iter().for_each(|event| bench.send(event));
}

#[test]
fn a_key_acts_once_and_alt_gr_is_no_modifier() {
    let mut bench = Bench::new();
    strike(&mut bench, "l", KeyModifiers::NONE);
    bench.shows("", &["2 of 62"]);
    bench.after("n");
    strike(&mut bench, "]", KeyModifiers::CONTROL | KeyModifiers::ALT);
    bench.shows("", &["Brush: STAIR"]);
}

#[test]
fn a_path_that_is_typed_out_is_a_dropped_file_and_never_keys() {
    let mut bench = Bench::new();
    strike(&mut bench, r"D:\Downloads\gone.schem", KeyModifiers::NONE);
    bench.shows("", &["1 of 62"]);
    let file = bench.workspace.root().join("my wheel.schem");
    files::write(&file, WHEEL).unwrap();
    strike(&mut bench, &format!("\"{}\"", file.display()), KeyModifiers::NONE);
    bench.shows("\n", &["Added 1 window"]);
}
