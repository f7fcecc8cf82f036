//! The jobs by which the help groups commands.

use super::action::{Action, FormKind, Screen};
use super::table::Binding;

/// In the order of the help.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    /// What the screen on show is for.
    Own,
    Choices,
    Drawing,
    Adding,
    Labelling,
    Finding,
    Sending,
    Making,
    Files,
    Looking,
    Moving,
    Workbench,
}

impl Topic {
    pub fn of(binding: &Binding, screen: Screen) -> Self {
        use Action::*;
        use FormKind as Form;
        match (binding.action, screen) {
            (Change(..) | Part(_) | Reset, Screen::Build) => Self::Choices,
            (Discard, Screen::Refit) => Self::Own,
            (Paint(_) | Resize(..) | Mirror, _) => Self::Drawing,
            (New | Ask(Form::Import | Form::Find | Form::Adopt), _) => Self::Adding,
            (Send | ChooseGame | Ask(Form::Export | Form::ExportAll | Form::Folders | Form::Picture), _)
            | (Ask(Form::SaveBuilding | Form::SavePlan | Form::SaveRefit), _) => Self::Sending,
            (Queue | Answer(_) | Accept | Discard | Restore | Flip | Nudge, _)
            | (Ask(Form::Label | Form::Spreadsheet | Form::Split | Form::Withdraw), _)
            | (Mark | MarkAll | Edit, Screen::Windows) => Self::Labelling,
            (Filter | Look(_) | Survey, _) | (Switch(_) | Reload, Screen::Windows) => Self::Finding,
            (Ask(Form::Train | Form::Sample | Form::Dream | Form::Search | Form::Stitch), _)
            | (Vary, Screen::Windows) => Self::Making,
            (Ask(Form::Learn), Screen::Build) | (Ask(Form::Open | Form::Convert | Form::Resize | Form::Refit), _) => {
                Self::Files
            }
            (Solid | Finish | Grid, _) | (Adjust(_), Screen::Windows | Screen::Viewer | Screen::Build) => Self::Looking,
            (Layer(_), Screen::Viewer) | (Open, Screen::Windows | Screen::Build) => Self::Looking,
            (Go(_) | Show(_) | NextScreen(_) | Back, _) => Self::Moving,
            (Undo | Redo | Messages | Palette | Help | Quit, _) => Self::Workbench,
            _ => Self::Own,
        }
    }

    pub fn heading(self, screen: Screen) -> &'static str {
        match self {
            Self::Own => screen.name(),
            Self::Choices => "Change the building",
            Self::Drawing => "Draw",
            Self::Adding => "Add windows",
            Self::Labelling => "Label and tidy",
            Self::Finding => "Find windows",
            Self::Sending => "Send and save",
            Self::Making => "Make something new",
            Self::Files => "Work on a schematic",
            Self::Looking => "Look",
            Self::Moving => "Get around",
            Self::Workbench => "The workbench",
        }
    }
}
