//! Windows of any width and head, and windows like those of a real wall.

use lancet_blocks::schematic::{self, Export, Target};
use lancet_blocks::{BlockState, Build, Kind, Structure, settled};
use lancet_parts::{Anatomy, Token, drawn, materialise, tokenise};

use crate::sandbox::{Sandbox, items, text, words};

fn sampled(sandbox: &Sandbox, flags: &str) -> Vec<Build> {
    let files = sandbox.typed(&format!("sample --out new {flags}"))["files"].take();
    items(&files)
        .iter()
        .map(|file| schematic::read(&sandbox.path(text(file)), None).unwrap().build().unwrap())
        .collect()
}

#[test]
fn a_window_has_the_width_the_lights_and_the_hood_that_were_asked_for() {
    let sandbox = Sandbox::new();
    for (flags, expected) in [
        ("--width 1", [1, 1, 1]),
        ("--width 23 --lights 9 --style perpendicular --head four-centred --transoms 1", [23, 9, 1]),
        ("--width 7 --lights 4 --style tudor --hood", [7, 4, 2]),
    ] {
        let window = tokenise(&sampled(&sandbox, &format!("--count 1 {flags}"))[0]);
        let Anatomy { width, lights, .. } = Anatomy::measure(&window);
        assert_eq!([width, lights, window.size()[2]], expected, "{flags}");
    }
    assert_eq!(sampled(&sandbox, "--count 1 --width 15 --style rose")[0].size(), [17, 17, 1]);
    sandbox.refuses(&words("sample --out new --style rose --lights 2"), &["rose", "lights"]);
    sandbox.refuses(&words("sample --out new --width 21 --height 9"), &["high", "not 9"]);
}

/// Five wide, in a wall of tuff, with cyan glass behind its mullion.
fn write_real_window(sandbox: &Sandbox) {
    let face = format!("####### ##F.7## #F...7# {}#nnnnn#", "#..|..# ".repeat(4));
    let glass = format!("####### ##:::## {}#######", "#:::::# ".repeat(5));
    let in_tuff = |state: BlockState| {
        let name = state.name().replace("stone_brick", "tuff_brick").replace("glass", "cyan_stained_glass");
        state.renamed(&name)
    };
    let window = Structure::of(&settled(&materialise(&drawn(&format!("{face} / {glass}"))).restated(in_tuff))).unwrap();
    Export::usual(Target::new(None, None)).write_unused(&sandbox.path("real.schem"), &window.by(Some("Ada"))).unwrap();
}

fn assert_is_of_that_wall(window: &Build, width: usize) {
    assert!(
        window
            .palette()
            .iter()
            .all(|state| ["tuff", "cyan", "air", "void"].iter().any(|word| state.name().contains(word)))
    );
    assert_eq!([window.size()[0], window.size()[2]], [width + 2, 2]);
    let is_closed = |(pos, token): ([usize; 3], &Token)| pos[2] > 0 || matches!(token, Token::Full | Token::Pane);
    assert!(tokenise(window).iter().all(is_closed) && Kind::of(&window[[0, window.size()[1] - 1, 1]]) == Kind::Full);
}

#[test]
fn a_model_that_is_tuned_on_a_real_window_draws_wider_ones_of_that_wall() {
    let sandbox = Sandbox::new();
    write_real_window(&sandbox);
    sampled(&sandbox, "--from real.schem --keep frame --count 2")
        .iter()
        .for_each(|window| assert_is_of_that_wall(window, 5));
    sandbox.typed("import real.schem --dataset real");
    sandbox.typed("train --dataset real --preset tune --steps 2");
    sampled(&sandbox, "--width 7 --count 2 --raw").iter().for_each(|window| assert_is_of_that_wall(window, 7));
    assert_eq!(sandbox.typed("inspect new/window-004.schem")["author"], "Lancet, Ada");
}
