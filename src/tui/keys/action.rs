//! What a key, a click or a choice in the palette can ask for.

use lancet_building::Dimension;
use lancet_parts::Token;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Screen {
    Windows,
    Runs,
    Samples,
    Model,
    Build,
    /// This and those after it are opened over a tab, and left with Esc.
    Viewer,
    Queue,
    Nudge,
    Editor,
    Learn,
    Refit,
}

impl Screen {
    pub const TABS: [Self; 5] = [Self::Windows, Self::Runs, Self::Samples, Self::Model, Self::Build];

    pub fn name(self) -> &'static str {
        ["Windows", "Runs", "Samples", "Model", "Build", "View", "Label", "Box", "Editor", "Learn", "Refit"]
            [self as usize]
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
    /// The new position of `cursor` among `count` items, on pages of so many columns and rows.
    pub fn from(self, cursor: usize, count: usize, page: [usize; 2]) -> usize {
        let [columns, rows] = page.map(|extent| extent.max(1));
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

    /// The axis of an elevation along which an arrow points, and which way.
    pub fn arrow(self) -> Option<(usize, Way)> {
        [(0, Way::Less), (0, Way::More), (1, Way::More), (1, Way::Less)].get(self as usize).copied()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    Less,
    More,
}

impl Way {
    pub fn sign(self) -> isize {
        if self == Self::Less { -1 } else { 1 }
    }

    /// The next index below `count`. It stops at the ends.
    pub fn along(self, index: usize, count: usize) -> usize {
        index.saturating_add_signed(self.sign()).min(count.saturating_sub(1))
    }

    /// The next index below `count`. It wraps round at the ends.
    pub fn round(self, index: usize, count: usize) -> usize {
        (index + count).wrapping_add_signed(self.sign()) % count.max(1)
    }
}

/// Something that is asked for through a form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FormKind {
    Import,
    Find,
    Open,
    Inspect,
    Convert,
    Render,
    Voxelise,
    Resize,
    Label,
    Spreadsheet,
    Split,
    Withdraw,
    Folders,
    Patches,
    Source,
    Save,
    Adopt,
    Stitch,
    Train,
    Sample,
    Dream,
    Search,
    Bench,
    Eval,
    Precision,
    Export,
    ExportAll,
    Picture,
    OpenShape,
    Like,
    SaveBuilding,
    SavePlan,
    Learn,
    SaveStyle,
    Refit,
    SaveRefit,
}

/// What a key can change about the building on the Build screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuildChoice {
    Source,
    Size(Dimension),
    Style,
    /// Whether a learned style's is copied or drawn anew.
    Tracery,
    Stone,
    Roof,
    Covering,
    Seed,
}

/// A list of windows that can be shown in place of a dataset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListKind {
    Unreviewed,
    Suggestions,
    Duplicates,
    Like,
    Trash,
}

/// Many depend on the screen: `Mark` selects a window, keeps a sample, or overlays a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Show(Screen),
    NextScreen(Way),
    Go(Move),
    /// To another dataset, chart, control, figure or the like.
    Switch(Way),
    Adjust(Way),
    /// Towards the front, or the back.
    Layer(Way),
    /// The item with this index on the screen.
    Choose(usize),
    /// The tab with this index in the screen's own panel.
    Part(usize),
    Mark,
    MarkAll,
    Open,
    Back,
    Filter,
    Ask(FormKind),
    Look(ListKind),
    Undo,
    Redo,

    Queue,
    Answer(usize),
    Accept,
    Discard,
    Restore,
    Reset,
    Flip,
    Nudge,
    Survey,
    Reload,
    Send,
    ChooseGame,

    Edit,
    New,
    /// The family of this token.
    Paint(Token),
    Mirror,
    /// A row, a column or a layer, by its axis.
    Resize(usize, Way),
    Lock,
    LockRow,
    Generate,

    Solid,
    Finish,
    Grid,
    Sharers,

    Change(BuildChoice, Way),

    Reroll,
    Vary,
    Compare,
    Stop,
    Resume,
    Card,
    Logarithm,

    Doctor,
    Agreement,
    Messages,
    Palette,
    Help,
    Quit,
}
