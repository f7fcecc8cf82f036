//! `folders --game`, and what `export` then writes.

use serde_json::json;

use crate::sandbox::{Sandbox, items, text, words};

const EXPORT: &str = "export four-spoked-wheel";

fn with_games() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy_fixture("launchers", ".");
    sandbox
}

#[test]
fn mods_get_their_own_formats_for_the_instances_version() {
    let sandbox = with_games();
    assert_eq!(items(&sandbox.typed("folders --game oxford")["instances"]).len(), 4);
    let sent = sandbox.typed(EXPORT);
    let endings = ["config/worldedit/schematics/four-spoked-wheel.schem", "schematics/four-spoked-wheel.litematic"];
    assert_eq!(items(&sent["files"]).len(), 2);
    for (file, ending) in items(&sent["files"]).iter().map(text).zip(endings) {
        assert!(std::path::Path::new(file).ends_with(format!("ox/minecraft/{ending}")), "{file}");
        assert_eq!(sandbox.json(&["inspect", file])["data_version"], 3700);
    }
}

#[test]
fn a_game_without_mods_gets_a_structure_and_nothing_else_in_it_changes() {
    let sandbox = with_games();
    let before = sandbox.tree(".minecraft");
    sandbox.typed("folders --game Minecraft");
    assert_eq!(sandbox.typed(EXPORT)["load"], json!(["/place template lancet:four-spoked-wheel"]));
    sandbox.typed("folders --world survival");
    assert_eq!(sandbox.typed(EXPORT)["load"], json!(["Structure block: Load, lancet:four-spoked-wheel"]));

    let mut after = sandbox.tree(".minecraft");
    for (folder, version) in
        [("New World (1)/generated/lancet/structure", 4786), ("New World/generated/lancet/structures", 2860)]
    {
        let file = format!(".minecraft/saves/{folder}/four-spoked-wheel.nbt");
        assert_eq!(sandbox.json(&["inspect", &file])["data_version"], version);
        after.remove(&sandbox.path(file));
    }
    assert!(after == before);
}

#[test]
fn a_game_that_is_not_there_is_refused_and_never_made() {
    let sandbox = with_games();
    sandbox.refuses(&words("folders --game Cambridge"), &["Cambridge", "Oxford"]);
    sandbox.refuses(&words("folders --world Base"), &["--game"]);
    sandbox.refuses(&words("folders --game Minecraft --world Base"), &["Flatland, Survival"]);
    assert!(!sandbox.path("lancet.toml").exists());

    sandbox.typed("folders --game curseforge/minecraft/Instances/atm");
    std::fs::remove_dir_all(sandbox.path("curseforge")).unwrap();
    sandbox.refuses(&words(EXPORT), &["atm", "lancet folders --game"]);
    assert!(!sandbox.path("curseforge").exists());
    assert_eq!(items(&sandbox.typed("folders")["warnings"]).len(), 1);
    sandbox.typed("folders --game none");
    assert!(text(&sandbox.typed(EXPORT)["files"][0]).starts_with("schematics"));
}
