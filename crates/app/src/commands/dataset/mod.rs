//! The commands that bring windows in, keep them in order and send them out.

mod export;
mod find;
mod folders;
mod import;
mod label;
mod list;
mod patches;
mod recut;
mod selection;
mod similar;
mod split;
mod trash;
mod withdraw;

pub use export::{ExportRequest, ExportResult};
pub use find::{FindRequest, FindResult, FoundPart};
pub use folders::{FoldersError, FoldersRequest, FoldersResult};
pub use import::ImportRequest;
pub use label::{AcceptRequest, LabelRequest, LabelResult};
pub use list::{DuplicatesRequest, DuplicatesResult, ListRequest, ListResult, ReportRequest, ReportResult};
pub use patches::{NoPatchThere, PatchesRequest, PatchesResult};
pub use recut::RecutRequest;
pub use selection::{Filter, Selection, SelectionError};
pub use similar::{SimilarRequest, SimilarResult, SuggestRequest, SuggestResult};
pub use split::SplitRequest;
pub use trash::{RestoreRequest, TrashRequest, TrashResult};
pub use withdraw::{WithdrawRequest, WithdrawResult};
