use super::*;

fn installed() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/launchers"))
}

fn found(home: &Path) -> Vec<(String, Vec<Tool>)> {
    let mut all = Vec::from_iter(DataFolders::under(home).instances().into_iter().map(|own| (own.title(), own.tools)));
    all.sort_by(|a, b| a.0.cmp(&b.0));
    all
}

#[test]
fn each_launchers_instances_are_found_with_their_versions_and_the_mods_that_they_load() {
    let expected = [
        ("All the Mods (CurseForge, 1.20.1)".into(), vec![]),
        ("Castles (Modrinth, 1.21.4)".into(), vec![Tool::Litematica]),
        ("Minecraft (Minecraft Launcher, 26.1)".into(), vec![]),
        ("Oxford (Prism, 1.20.4)".into(), Tool::ALL.into()),
    ];
    assert_eq!(found(installed()), expected);
    assert_eq!(found(tempfile::tempdir().unwrap().path()), []);
}

#[test]
fn folders_that_a_launchers_settings_name_are_followed() {
    let home = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| files::write(&home.path().join(name), text.as_bytes()).unwrap();
    write(".local/share/PrismLauncher/prismlauncher.cfg", "InstanceDir=moved\n");
    write(".local/share/PrismLauncher/moved/far/mmc-pack.json", "{ damaged");
    write(".local/share/PrismLauncher/moved/far/.minecraft/options.txt", "version:3105");
    write(".minecraft/mods/worldedit-mod-7.2.15.jar", "");
    write("games/own/options.txt", "version:3700");
    let profiles = serde_json::json!({ "profiles": {
        "a": { "gameDir": home.path().join("games/own"), "lastUsed": "2026" },
        "b": { "lastVersionId": "1.20.1-forge-47.2.0", "lastUsed": "2025" },
    } });
    write(".minecraft/launcher_profiles.json", &profiles.to_string());
    let expected = [
        ("Minecraft (Minecraft Launcher)".into(), vec![Tool::WorldEdit]),
        ("far (Prism, 1.19)".into(), vec![]),
        ("own (1.20.4)".into(), vec![]),
    ];
    assert_eq!(found(home.path()), expected);
}

#[test]
fn a_world_takes_structures_where_its_version_looks_for_them() {
    let worlds = Instance::at(&installed().join(".minecraft")).unwrap().worlds();
    let [new, old] = &worlds[..] else { panic!("{worlds:?}") };
    assert_eq!([&new.name, &old.name], ["Flatland", "Survival"]);
    assert!(new.structures().ends_with("New World (1)/generated/lancet/structure"));
    assert!(old.structures().ends_with("New World/generated/lancet/structures"));
    let file = Path::new("hall-2.nbt");
    assert_eq!(new.instruction(file), "/place template lancet:hall-2");
    assert_eq!(old.instruction(file), "Structure block: Load, lancet:hall-2");
}
