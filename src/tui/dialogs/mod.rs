//! What opens over a screen, and has the keys until it is closed.

mod event;
mod form;
mod list;
mod listing;
mod menu;
mod page;
mod palette;
mod picker;
mod preview;
mod replace;

pub use event::{DialogResult, key_code};
pub use form::{Field, Form, typed_path};
pub use list::draw_list;
pub use menu::{Answer, Menu};
pub use page::Page;
pub use palette::CommandPalette;
pub use picker::FilePicker;
pub use replace::ReplaceDialog;
