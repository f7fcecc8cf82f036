use lancet_blocks::launcher::DataFolders;
use lancet_learn::nn::DeviceChoice;
use lancet_parts::workspace::Workspace;

/// The options that the workbench was opened with. Its runs inherit them.
#[derive(Clone)]
pub struct Context {
    pub workspace: Workspace,
    pub seed: u64,
    pub threads: Option<u16>,
    pub device: DeviceChoice,
    /// Where to look for the game.
    pub data_folders: DataFolders,
}
