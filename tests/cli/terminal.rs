//! The workbench in a real terminal: a tmux server of the test's own.

use std::process::Command;

use crate::sandbox::{LANCET, Sandbox, TINY_GUIDE, WHEEL, eventually, items, text};

/// Reports how the workbench ended, and whether the terminal's settings are as they were.
const SESSION: &str = r#"before=$(stty -g); sh -c 'echo $$ > pid; exec "$0"' "$0"; status=$?
    [ "$before" = "$(stty -g)" ] && echo "ended with $status, restored"; read _"#;

struct Terminal(Sandbox);

impl Terminal {
    fn open() -> Self {
        let terminal = Self(Sandbox::new());
        terminal.tmux(&["new-session", "-d", "-x", "120", "-y", "36", "sh", "-c", SESSION, LANCET]);
        terminal.shows("This is a chapel");
        terminal.press(&["1"]);
        terminal.shows("1 of 350");
        terminal
    }

    fn tmux(&self, arguments: &[&str]) -> String {
        let mut tmux = Command::new("tmux");
        tmux.args(["-u", "-f", "/dev/null", "-S", "./socket"]).args(arguments);
        String::from_utf8(tmux.current_dir(self.0.path("")).output().unwrap().stdout).unwrap()
    }

    /// Each of `keys` is the name of a key, or text to type.
    fn press(&self, keys: &[&str]) {
        self.tmux(&[&["send-keys"], keys].concat());
    }

    fn shows(&self, words: &str) {
        eventually(|| match self.tmux(&["capture-pane", "-p"]) {
            screen if screen.contains(words) => Ok(()),
            screen => Err(format!("\"{words}\" is not in:\n{screen}")),
        });
    }

    fn is_given_back(&self, status: i32) {
        self.shows(&format!("ended with {status}, restored"));
        assert_eq!(
            self.tmux(&["display-message", "-p", "#{alternate_on} #{cursor_flag} #{mouse_any_flag}"]).trim(),
            "0 1 0"
        );
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.tmux(&["kill-server"]);
    }
}

#[test]
#[ignore = "needs tmux"]
fn from_a_schematic_through_labels_a_model_and_the_editor_to_new_windows_and_a_dream() {
    let terminal = Terminal::open();
    terminal.press(&["i", WHEEL, "Enter", "Enter"]);
    terminal.shows("Added 1 window");
    terminal.press(&["e", "rose", "Enter"]);
    terminal.shows("style    rose");
    terminal.press(&["L", "Tab", "4"]);
    terminal.shows("That is all");
    terminal.press(&["u", "U", "Escape"]);
    terminal.shows("rating   4");
    terminal.press(&["t", "Tab", "post", "Tab", "80", "Enter"]);
    terminal.shows("Learned from 1 window of mine");
    terminal.shows("reconstruction");
    terminal.press(&["Enter"]);
    terminal.shows("1 use in 1 window");
    terminal.press(&["s", "5", "Enter"]);
    // One window teaches too few designs for five.
    terminal.shows("short, as too few draws");
    terminal.press(&["E", "m", "d", "Enter", "Enter"]);
    terminal.shows("Added 1 window to mine");
    terminal.press(&["X", "Enter"]);
    terminal.shows(" to schematics");
    terminal.press(&["d", "--a; $(house)", "Tab", "8", "Tab", "20", "Tab", "Tab", "Tab", "Tab", TINY_GUIDE, "Enter"]);
    terminal.shows("20/20");
    terminal.shows("Met: one piece");
    terminal.press(&["Enter", "+", "Left"]);
    terminal.shows("--a; $(house) ─");
    terminal.shows("arrows turn");
    terminal.press(&["q"]);
    terminal.is_given_back(0);

    assert_eq!(terminal.0.json(&["runs"])["runs"][0]["subject"], "--a; $(house)");
    for file in ["schematics/window-001.schem", "schematics/a-house.schem"] {
        assert!(terminal.0.json(&["inspect", file])["non_air"].as_u64() > Some(0));
    }
}

#[test]
#[ignore = "needs tmux"]
fn a_file_saved_in_the_game_turns_up_and_goes_back_with_one_key() {
    let terminal = Terminal::open();
    let elsewhere = Sandbox::new();
    elsewhere.typed("export four-spoked-wheel --out copy");
    terminal.0.write("schematics/saved/wheel.schem", elsewhere.read("copy/four-spoked-wheel.schem"));
    terminal.shows("already there as four-spoked-wheel");
    terminal.0.json(&["convert", WHEEL, "schematics/half.schem", "--box", "0,0,0,3,14,0"]);
    terminal.shows("arrived in the inbox");
    terminal.press(&["v"]);
    terminal.shows("Unreviewed");
    terminal.press(&["a", "w"]);
    terminal.shows("//schem load");
    eventually(|| match terminal.0.typed("list --dataset inbox --where reviewed=true")["windows"].take() {
        accepted if items(&accepted).len() == 1 => Ok(()),
        accepted => Err(accepted.to_string()),
    });
}

#[test]
#[ignore = "needs tmux"]
fn a_run_is_stopped_and_resumed_and_outlives_the_terminal() {
    let terminal = Terminal::open();
    terminal.press(&["t", "Tab", "Tab", "20000", "Enter"]);
    terminal.shows("reconstruction");
    terminal.press(&["p"]);
    terminal.shows("stopped on");
    terminal.press(&["r"]);
    terminal.shows("running on");
    terminal.tmux(&["kill-server"]);

    let run = || items(&terminal.0.json(&["runs"])["runs"])[0].clone();
    let step = run()["step"].as_u64().unwrap();
    eventually(|| if run()["step"].as_u64() > Some(step + 50) { Ok(()) } else { Err(run().to_string()) });
    terminal.0.json(&["runs", "stop", text(&run()["id"])]);
}

#[test]
#[ignore = "needs tmux"]
fn two_workbenches_and_a_command_lose_no_edit() {
    let terminal = Terminal::open();
    terminal.tmux(&["new-window", LANCET]);
    terminal.shows("This is a chapel");
    terminal.press(&["1"]);
    terminal.shows("1 of 350");
    let id = text(&terminal.0.typed("list")["windows"][0]["id"]).to_owned();
    terminal.0.json(&["label", &id, "note=typed"]);
    terminal.press(&["e", "C-u", "rose", "Enter"]);
    terminal.shows("style    rose");
    terminal.tmux(&["previous-window"]);
    terminal.press(&["L", "Tab", "4"]);
    let window = eventually(|| {
        let rated = terminal.0.typed("list --where rating=4");
        items(&rated["windows"]).first().cloned().ok_or("no window is rated".into())
    });
    assert_eq!([&window["id"], &window["labels"]["style"], &window["labels"]["note"]], [&id, "rose", "typed"]);
}

#[test]
#[ignore = "needs tmux"]
fn a_drawing_outlives_its_terminal() {
    let terminal = Terminal::open();
    terminal.press(&["E", "m", "d"]);
    let copy = terminal.0.path("data/.unsaved/1.toml");
    eventually(|| copy.exists().then_some(()).ok_or("no copy".into()));
    terminal.tmux(&["new-window", "-d", "sh"]);
    terminal.tmux(&["kill-pane"]);
    let lock = std::fs::File::open(copy.with_extension("lock")).unwrap();
    lock.lock().and_then(|()| lock.unlock()).unwrap();

    terminal.tmux(&["new-window", LANCET]);
    eventually(|| (!copy.exists()).then_some(()).ok_or("not rescued".into()));
    assert_eq!(items(&terminal.0.typed("list --dataset inbox")["windows"]).len(), 1);
}

#[test]
fn the_keys_that_are_printed_are_a_file_of_keys() {
    let sandbox = Sandbox::new();
    let usual = sandbox.json(&["keys"]);
    sandbox.write("keys.toml", sandbox.output(&["keys"]).stdout);
    assert_eq!(sandbox.json(&["keys"]), usual);
    sandbox.write("keys.toml", "\ntrian = 't'");
    sandbox.refuses(&["keys"], &["keys.toml: line 2", "trian"]);
}

#[test]
#[ignore = "needs tmux"]
fn the_terminal_is_given_back_after_a_signal() {
    let terminal = Terminal::open();
    Command::new("sh").args(["-c", "kill $(cat pid)"]).current_dir(terminal.0.path("")).status().unwrap();
    terminal.is_given_back(143);
}
