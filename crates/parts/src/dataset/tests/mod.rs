mod curation;
mod withdrawal;

use std::collections::HashSet;
use std::fs;

use lancet_blocks::{BlockState, Build};
use tempfile::TempDir;

use super::*;
use crate::workspace::Workspace;
use crate::{PatchGeometry, Zones, drawn, is_symmetric, materialise};

const LANCET: &str = ".J#L. JF.7L #...# #...# #...# #nnn#";

pub(super) fn workspace() -> (TempDir, Workspace) {
    let folder = tempfile::tempdir().unwrap();
    let workspace = Workspace::new(folder.path());
    (folder, workspace)
}

fn window(build: Build) -> Window {
    Window {
        data_version: lancet_blocks::game::DataVersion::DEFAULT,
        split: Split::Test,
        ..Window::new(build, Origin::Drawn)
    }
}

/// Writes `window` to `data/NAME.toml`.
pub(super) fn store(workspace: &Workspace, name: &str, window: &Window) -> WindowFile {
    window.write(&workspace.data().join(format!("{name}.toml"))).unwrap();
    find_files(workspace, &[name.into()]).unwrap().remove(0)
}

pub(super) fn relabel(workspace: &Workspace, file: &WindowFile, labels: &str) -> Edited {
    let labels = labels.split(',').map(|text| text.parse().unwrap()).collect();
    edit(workspace, std::slice::from_ref(file), &Edit { labels, ..Edit::default() }).unwrap()
}

fn importing(dataset: &str) -> Import {
    Import { dataset: dataset.parse().unwrap(), mode: ImportMode::Single, skips_exports: false, ..Inbox::import(0) }
}

/// Saves `build` as a schematic that states an `author`.
fn schematic(workspace: &Workspace, name: &str, build: &Build, author: Option<&str>) -> Vec<std::path::PathBuf> {
    let build =
        NamedBuild { name: name.into(), build: build.clone(), author: author.map(String::from), structure: None };
    Outbox::new(workspace, None).unwrap().send(&build).unwrap().into_iter().map(|sent| sent.path).collect()
}

pub(super) fn labelled(labels: &str) -> Result<Window, BadLabel> {
    let assignments: Vec<_> = labels.split(',').map(|text| text.parse().unwrap()).collect();
    window(materialise(&drawn(LANCET))).relabelled(&assignments)
}

#[test]
fn a_window_of_hundreds_of_states_survives_its_file() {
    let (folder, _) = workspace();
    let path = folder.path().join("w.toml");
    let build = Build::from_fn([9, 8, 7], |[x, y, z]| BlockState::new(&format!("mod:b{x}_{y}")).with("level", z));
    let written = window(build).relabelled(&["note=\"'''\\ é".parse().unwrap()]).unwrap();
    written.write(&path).unwrap();
    assert_eq!(Window::read(&path).unwrap(), written);
}

#[test]
fn the_file_shows_the_window_and_names_what_is_wrong_with_it() {
    let (folder, _) = workspace();
    let path = folder.path().join("w.toml");
    let written = window(materialise(&drawn(LANCET)));
    written.write(&path).unwrap();
    let text = fs::read_to_string(&path).unwrap();
    assert!(text.contains(&LANCET.replace(' ', "\n")), "{text}");

    let edited = |from: &str, to: &str| {
        fs::write(&path, text.replace(from, to)).unwrap();
        Window::read(&path).map_err(|fault| fault.to_string())
    };
    assert_eq!(edited("\n", " \r\n\r\n").unwrap(), written);
    for (from, to) in [
        (".J#L.", ".J#L"),
        ("JF.7L", "JF@7L"),
        ("minecraft:air", "thin air"),
        ("[labels]", "[labels]\nlights = -1"),
        ("\"test\"", "\"dev\""),
        ("origin =", "origin"),
    ] {
        let line =
            text.replace(from, to).lines().position(|line| line.contains(to.lines().last().unwrap())).unwrap() + 1;
        assert!(edited(from, to).unwrap_err().contains(&format!("w.toml: line {line}: ")), "{to}");
    }
    assert!(edited("JF.7L", "JF.7").unwrap_err().contains("row 2 of layer 1 has 4 characters"));
    assert!(edited("JF.7L", "JF@7L").unwrap_err().contains("'@' in row 2"));
    assert!(edited("split", "spilt").unwrap_err().contains("spilt"));
    assert!(edited("[labels]", "[labels]\nsill_rows = 7").unwrap_err().contains("6 rows"));
}

#[test]
fn zones_can_be_corrected() {
    for (labels, [tracery, lights, sill]) in [
        ("style=y", [2, 3, 1]),
        ("Tracery_Rows = 3", [3, 2, 1]),
        ("tracery_rows=6", [6, 0, 0]),
        ("sill_rows=5", [1, 0, 5]),
        ("light_rows=1", [4, 1, 1]),
        ("tracery_rows=1,light_rows=2", [1, 2, 3]),
        ("tracery_rows=3,tracery_rows=", [2, 3, 1]),
    ] {
        assert_eq!(labelled(labels).unwrap().anatomy().zones, Zones { tracery, lights, sill }, "{labels}");
    }
    for labels in ["tracery_rows=4,sill_rows=3", "tracery_rows=1,light_rows=1,sill_rows=1", "lights=two", "split=dev"] {
        assert!(labelled(labels).is_err(), "{labels}");
    }
}

#[test]
fn labels_beat_measurements_and_keep_their_spelling() {
    let labels = labelled("lights=4,plot=007,Room=a=b").unwrap().all_labels();
    let shown = ["lights", "width", "plot", "Room", "kind"].map(|key| labels[key].to_string());
    assert_eq!(shown, ["4", "3", "\"007\"", "\"a=b\"", "\"window\""]);
}

fn is_the_posts(entry: &Entry) -> bool {
    entry.window.is_accepted_as(DEFAULT_KIND) && !entry.window.labels.contains_key("post")
}

#[test]
fn the_starter_set_has_a_part_of_the_size_and_shape_of_the_posts() {
    let (_folder, workspace) = workspace();
    let Catalogue { mut entries, faults } = Catalogue::load(&workspace, &[]).unwrap();
    assert!(faults.is_empty(), "{faults:?}");
    entries.retain(is_the_posts);
    assert_eq!(Split::ALL.map(|split| entries.iter().filter(|entry| entry.window.split == split).count()), [44, 9, 9]);

    let mut traceries = HashSet::new();
    for Entry { id, window, .. } in &entries {
        let (tokens, anatomy) = (window.tokens(), window.anatomy());
        assert_eq!([anatomy.width, anatomy.lights, anatomy.zones.sill], [5, 2, 1], "{id}");
        assert!(is_symmetric(&tokens) && window.provenance.origin == Origin::ModelAuthored, "{id}");
        let mut rows: Vec<_> = tokens.cells().chunks(7).map(<[_]>::to_vec).collect();
        rows.dedup();
        assert!(traceries.insert(rows), "{id} repeats a design");
    }
}

#[test]
fn a_copied_dataset_gets_ids_of_its_own_and_a_bad_file_spoils_nothing() {
    let (_folder, workspace) = workspace();
    for name in ["a/arch", "b/arch", "b/door"] {
        window(materialise(&drawn(LANCET))).write(&workspace.data().join(format!("{name}.toml"))).unwrap();
    }
    fs::write(workspace.data().join("b/cut.toml"), "format = 1\nlayers = [").unwrap();
    let catalogue = Catalogue::load(&workspace, &[]).unwrap();
    assert_eq!(catalogue.entries.iter().map(|entry| &entry.id).collect::<Vec<_>>(), ["a/arch", "b/arch", "door"]);
    assert_eq!((catalogue.faults.len(), catalogue.find("b/door").unwrap().id.as_str()), (1, "door"));
}

#[test]
fn the_store_cuts_each_window_once_and_outlives_damage() {
    let (_folder, workspace) = workspace();
    let store = PatchStore::new(&workspace, PatchGeometry::DEFAULT);
    let windows = [LANCET, ".J#L. JF.7L #...# #...# #nnn#", "## ##"].map(drawn);
    let load = |count: usize| {
        let PatchCounts { patches, distinct, cut } = store.update(&windows[..count], false).unwrap();
        let stored = store.load(&windows[..count]).unwrap();
        for (window, patches) in windows.iter().zip(&stored) {
            let mut expected = PatchGeometry::DEFAULT.cut(window);
            expected.sort_by_key(|patch| patch.origin);
            assert_eq!(*patches, expected);
        }
        let all = stored.iter().flatten().map(|patch| &patch.tokens);
        assert_eq!((patches, distinct), (all.clone().count(), all.collect::<HashSet<_>>().len()));
        cut
    };
    assert_eq!([load(2), load(3), load(3), load(1)], [2, 1, 0, 0]);
    let own = PatchGeometry::DEFAULT.cut(&windows[0]);
    let holders = store.holders(&Vec::from_iter(own.iter().map(|patch| &patch.tokens)), &windows).unwrap();
    assert_eq!([0, 1, 2].map(|window| holders.iter().filter(|places| places.contains(&window)).count()), [4, 2, 0]);

    assert_eq!(store.update(&windows[..1], true).unwrap(), PatchCounts { patches: 4, distinct: 4, cut: 0 });
    assert_eq!(load(3), 2);
    for file in ["conf", "db"] {
        fs::write(workspace.patch_store().join("4x4x1-2x2x1").join(file), "not what sled wrote").unwrap();
    }
    assert_eq!(load(3), 3);

    // Another program has it open, which is no damage.
    let other = fs::File::open(workspace.patch_store().join("4x4x1-2x2x1/db")).unwrap();
    other.lock().unwrap();
    assert!(matches!(store.update(&windows, false), Err(Error::Store { .. })));
    drop(other);
    assert_eq!(load(3), 0);
}

/// Old enough for the memo to trust its stamp.
fn write_long_ago(path: &std::path::Path, text: &str) {
    lancet_support::files::write(path, text.as_bytes()).unwrap();
    fs::File::options().write(true).open(path).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
}

#[test]
fn the_memo_gives_what_the_files_hold_whatever_happens_to_either() {
    let (_folder, workspace) = workspace();
    let (path, memo) = (workspace.data().join("a/w.toml"), workspace.memos().join("a"));
    Window { is_reviewed: false, ..labelled("note=é\"\n,rating=3,fine=true").unwrap() }.write(&path).unwrap();
    let text = fs::read_to_string(&path).unwrap();
    let agrees = || {
        let remembered = Catalogue::stored(&workspace);
        let read = Catalogue::in_folder(&workspace.data());
        assert_eq!(remembered.unwrap().entries[0].window, read.unwrap().entries[0].window);
    };
    // Neither the length nor the time of modification changes.
    for edited in [text.clone(), text.replace("rating = 3", "rating = 4"), text.replace("true", "1e-1")] {
        write_long_ago(&path, &edited);
        agrees();
        agrees();
    }
    write_long_ago(&path, &text);
    agrees();
    let remembered = fs::read_to_string(&memo).unwrap();
    assert!(remembered.contains("stone_bricks"));
    fs::write(&memo, remembered.replace("stone_bricks", "mossy_bricks")).unwrap();
    agrees();
}

#[test]
fn the_inbox_hands_over_new_files_once_they_have_stopped_growing() {
    let (folder, workspace) = workspace();
    let (old, new, game) = (
        workspace.schematics().join("old.schem"),
        folder.path().join("game/new.litematic"),
        folder.path().join("game"),
    );
    write_long_ago(&old, "a");
    write_long_ago(&game.join("older.schem"), "a");
    let mut inbox = Inbox::open(workspace.clone());
    workspace.set_tool_folder(lancet_blocks::launcher::Tool::Litematica, Some(&game)).unwrap();
    let mut after = |change: Option<(&std::path::Path, &str)>| {
        change.inspect(|(path, text)| write_long_ago(path, text));
        inbox.arrivals()
    };
    let growing = [None, Some((new.as_path(), "")), None, Some((&new, "a")), Some((&new, "ab"))].map(&mut after);
    assert!(growing.iter().all(Vec::is_empty));
    assert_eq!(
        [None, None, Some((old.as_path(), "ab")), None].map(&mut after),
        [vec![new.clone()], vec![], vec![], vec![old.clone()]]
    );
}

#[test]
fn an_exported_window_does_not_come_back_through_the_inbox() {
    let (_folder, workspace) = workspace();
    window(materialise(&drawn(".... #F7# #..# #ss#"))).write(&workspace.data().join("a/w.toml")).unwrap();
    let entry = Catalogue::stored(&workspace).unwrap().entries.remove(0);
    let sent = Outbox::new(&workspace, None).unwrap().send(&NamedBuild::of(&entry)).unwrap().remove(0);
    let import =
        |import: Import| import.run(&workspace, std::slice::from_ref(&sent.path), |_, _| ()).unwrap().added.len();
    assert_eq!([import(Inbox::import(0)), import(Import { mode: ImportMode::Whole, ..Inbox::import(0) })], [0, 1]);
}

#[test]
fn a_window_whose_mullions_joined_on_export_does_not_come_back_either() {
    let (_folder, workspace) = workspace();
    let drawing = Window::new(materialise(&drawn(".J##L. #F||7# #.||.# #ssss#")), Origin::Drawn);
    drawing.write(&workspace.data().join("a/w.toml")).unwrap();
    let entry = Catalogue::stored(&workspace).unwrap().entries.remove(0);
    let sent = Outbox::new(&workspace, None).unwrap().send(&NamedBuild::of(&entry)).unwrap().remove(0);
    let imported = Inbox::import(0).run(&workspace, std::slice::from_ref(&sent.path), |_, _| ()).unwrap();
    assert!(imported.added.is_empty());
    assert!(matches!(&imported.skipped[..], [(_, Skip::Present(id))] if *id == entry.id));
}

#[test]
fn the_posts_windows_are_found_whole_and_most_are_given_their_own_style() {
    let (_folder, workspace) = workspace();
    let mut entries = Catalogue::load(&workspace, &[]).unwrap().entries;
    entries.retain(is_the_posts);
    for Entry { id, window, .. } in &entries {
        let found = crate::find(&window.build);
        assert_eq!(Vec::from_iter(found.iter().map(|found| found.region.size())), [window.build.size()], "{id}");
    }
    let (index, styles) = (
        SimilarityIndex::of(&workspace, &entries).unwrap(),
        Vec::from_iter(entries.iter().map(|entry| entry.window.style())),
    );
    let guesses = (0..entries.len()).map(|place| index.suggest(place, &styles));
    let mut guesses =
        Vec::from_iter(guesses.map(|guess| (guess.confidence, guess.style == guess.entry.window.style())));
    guesses.sort_by(|a, b| a.0.total_cmp(&b.0));
    let [unsure, sure] =
        [&guesses[..31], &guesses[31..]].map(|half| half.iter().filter(|(_, is_right)| *is_right).count());
    println!("right: {unsure} of the less certain half, {sure} of the other");
    assert!(unsure + sure >= 39 && sure > unsure, "41 were right when this was written");
}
