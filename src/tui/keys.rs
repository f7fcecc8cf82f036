//! One table of bindings, which feeds dispatch, the footer and the help.

use crossterm::event::KeyCode::{self, Char};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Screen {
    Windows,
    Runs,
    Samples,
}

impl Screen {
    pub const ALL: [Self; 3] = [Self::Windows, Self::Runs, Self::Samples];

    pub fn name(self) -> &'static str {
        ["Windows", "Runs", "Samples"][self as usize]
    }

    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Left,
    Right,
    Up,
    Down,
    PageUp,
    PageDown,
    First,
    Last,
}

impl Move {
    /// Where it leads from `cursor`, among `count` things shown in pages of `columns` and `rows`.
    pub fn from(self, cursor: usize, count: usize, [columns, rows]: [usize; 2]) -> usize {
        let moved = match self {
            Self::Left => cursor.saturating_sub(1),
            Self::Right => cursor + 1,
            Self::Up => cursor.checked_sub(columns).unwrap_or(cursor),
            Self::Down => cursor + columns,
            Self::PageUp => cursor.saturating_sub(columns * rows),
            Self::PageDown => cursor + columns * rows,
            Self::First => 0,
            Self::Last => count,
        };
        moved.min(count.saturating_sub(1))
    }
}

/// Something that is asked for through a form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Request {
    Import,
    Find,
    Convert,
    Label,
    Filter,
    Spreadsheet,
    Split,
    Withdraw,
    Folders,
    Stitch,
    Train,
    Sample,
    Dream,
    Export,
    ExportAll,
}

/// A way to look at the windows that takes no form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sight {
    Unreviewed,
    Suggestions,
    Duplicates,
    Like,
    Trash,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Show(Screen),
    NextScreen,
    Go(Move),
    Dataset(Move),
    Ask(Request),
    Look(Sight),
    Back,
    Accept,
    Discard,
    Restore,
    Survey,
    Card,
    Send,
    Stop,
    Resume,
    Reload,
    Help,
    Quit,
}

pub struct Binding {
    keys: &'static [KeyCode],
    pub action: Action,
    screens: &'static [Screen],
    /// Its word in the footer, if it has a place there.
    pub hint: Option<&'static str>,
    /// Empty if the screen itself shows the key.
    pub help: &'static str,
}

const EVERY: &[Screen] = &Screen::ALL;
const WINDOWS: &[Screen] = &[Screen::Windows];
const RUNS: &[Screen] = &[Screen::Runs];
const SAMPLES: &[Screen] = &[Screen::Samples];

const fn bind(keys: &'static [KeyCode], action: Action, screens: &'static [Screen], help: &'static str) -> Binding {
    Binding { keys, action, screens, hint: None, help }
}

const BINDINGS: &[Binding] = &[
    bind(&[Char('i')], Action::Ask(Request::Import), EVERY, "import from schematics").hinted("import"),
    bind(&[Char('f')], Action::Ask(Request::Find), WINDOWS, "find windows in a build").hinted("find"),
    bind(&[Char('c')], Action::Ask(Request::Convert), EVERY, "convert a schematic"),
    bind(&[Char('e'), KeyCode::Enter], Action::Ask(Request::Label), WINDOWS, "edit the labels").hinted("label"),
    bind(&[Char('a')], Action::Accept, WINDOWS, "accept, and move on"),
    bind(&[Char('D'), KeyCode::Delete], Action::Discard, WINDOWS, "move to the trash"),
    bind(&[Char('u')], Action::Restore, WINDOWS, "restore from the trash"),
    bind(&[Char('t')], Action::Ask(Request::Train), EVERY, "train a window model").hinted("train"),
    bind(&[Char('s')], Action::Ask(Request::Sample), EVERY, "sample new windows").hinted("sample"),
    bind(&[Char('S')], Action::Ask(Request::Stitch), EVERY, "stitch a wall"),
    bind(&[Char('d')], Action::Ask(Request::Dream), EVERY, "dream a build from words").hinted("dream"),
    bind(&[Char('w')], Action::Send, EVERY, "send this to the game").hinted("send"),
    bind(&[Char('o')], Action::Ask(Request::Folders), EVERY, "set the game's folders"),
    bind(&[Char('x')], Action::Ask(Request::Export), SAMPLES, "export this sample").hinted("export"),
    bind(&[Char('X')], Action::Ask(Request::ExportAll), SAMPLES, "export every sample").hinted("all"),
    bind(&[Char('p')], Action::Stop, RUNS, "stop at a checkpoint").hinted("stop"),
    bind(&[Char('r')], Action::Resume, RUNS, "resume the run").hinted("resume"),
    bind(&[Char('m')], Action::Card, RUNS, "the model card"),
    bind(&[Char('/')], Action::Ask(Request::Filter), WINDOWS, "filter and sort"),
    bind(&[Char('v')], Action::Look(Sight::Unreviewed), WINDOWS, "the unreviewed"),
    bind(&[Char('y')], Action::Look(Sight::Suggestions), WINDOWS, "suggested styles"),
    bind(&[Char('m')], Action::Look(Sight::Like), WINDOWS, "those most like this"),
    bind(&[Char('=')], Action::Look(Sight::Duplicates), WINDOWS, "duplicates"),
    bind(&[Char('T')], Action::Look(Sight::Trash), WINDOWS, "the trash"),
    bind(&[KeyCode::Esc], Action::Back, WINDOWS, "the whole dataset again"),
    bind(&[Char('I')], Action::Survey, WINDOWS, "a report, with gaps"),
    bind(&[Char('C')], Action::Ask(Request::Spreadsheet), WINDOWS, "labels to or from CSV"),
    bind(&[Char('P')], Action::Ask(Request::Split), WINDOWS, "mend or deal the splits"),
    bind(&[Char('W')], Action::Ask(Request::Withdraw), WINDOWS, "withdraw a builder"),
    bind(&[Char(']')], Action::Dataset(Move::Right), WINDOWS, "next dataset"),
    bind(&[Char('[')], Action::Dataset(Move::Left), WINDOWS, "previous dataset"),
    bind(&[Char('R'), KeyCode::F(5)], Action::Reload, WINDOWS, "read the files again"),
    bind(&[KeyCode::Left, Char('h')], Action::Go(Move::Left), EVERY, "left"),
    bind(&[KeyCode::Right, Char('l')], Action::Go(Move::Right), EVERY, "right"),
    bind(&[KeyCode::Up, Char('k')], Action::Go(Move::Up), EVERY, "up"),
    bind(&[KeyCode::Down, Char('j')], Action::Go(Move::Down), EVERY, "down"),
    bind(&[KeyCode::PageUp], Action::Go(Move::PageUp), EVERY, "a page up"),
    bind(&[KeyCode::PageDown], Action::Go(Move::PageDown), EVERY, "a page down"),
    bind(&[KeyCode::Home, Char('g')], Action::Go(Move::First), EVERY, "the first"),
    bind(&[KeyCode::End, Char('G')], Action::Go(Move::Last), EVERY, "the last"),
    bind(&[Char('1')], Action::Show(Screen::Windows), EVERY, ""),
    bind(&[Char('2')], Action::Show(Screen::Runs), EVERY, ""),
    bind(&[Char('3')], Action::Show(Screen::Samples), EVERY, ""),
    bind(&[KeyCode::Tab], Action::NextScreen, EVERY, "the next screen"),
    bind(&[Char('?')], Action::Help, EVERY, "this help").hinted("help"),
    bind(&[Char('q')], Action::Quit, EVERY, "quit; runs go on").hinted("quit"),
];

impl Binding {
    const fn hinted(mut self, hint: &'static str) -> Self {
        self.hint = Some(hint);
        self
    }

    pub fn key_names(&self) -> impl Iterator<Item = String> {
        self.keys.iter().map(ToString::to_string)
    }
}

pub fn bindings(screen: Screen) -> impl Iterator<Item = &'static Binding> {
    BINDINGS.iter().filter(move |binding| binding.screens.contains(&screen))
}

pub fn action(screen: Screen, key: KeyCode) -> Option<Action> {
    bindings(screen).find(|binding| binding.keys.contains(&key)).map(|binding| binding.action)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_binding_hides_another() {
        for screen in Screen::ALL {
            for binding in bindings(screen) {
                assert!(
                    binding.keys.iter().all(|&key| action(screen, key) == Some(binding.action)),
                    "{}",
                    binding.help
                );
            }
        }
    }
}
