//! Edits, imports and splits lose nothing that the user has said.

use super::*;

fn commented(workspace: &Workspace) -> (WindowFile, String) {
    let file = store(workspace, "a/w", &labelled("style=y,note=old").unwrap());
    let text = fs::read_to_string(&file.path).unwrap();
    let text = format!("# From the chapel\n{text}# The end\n")
        .replace("style = \"y\"", "style   = \"y\" # not sure")
        .replace("note = ", "# Ask Ada\nnote = ")
        .replace("split = ", "# Held out\nsplit = ");
    fs::write(&file.path, &text).unwrap();
    (file, text)
}

#[test]
fn an_edit_changes_only_its_own_lines_of_a_commented_file() {
    for line_end in ["\n", "\r\n"] {
        let (_folder, workspace) = workspace();
        let (file, text) = commented(&workspace);
        fs::write(&file.path, text.replace('\n', line_end)).unwrap();
        relabel(&workspace, &file, "style=flowing,split=validation");
        relabel(&workspace, &file, "split=train");
        let expected =
            text.replace("\"y\"", "\"flowing\"").replace("split = \"test\"", "# Split set by hand\nsplit = \"train\"");
        assert_eq!(fs::read_to_string(&file.path).unwrap(), expected.replace('\n', line_end));
    }
}

#[test]
fn comments_outlast_a_removed_label_and_new_blocks() {
    let (_folder, workspace) = workspace();
    let (file, _) = commented(&workspace);
    let entry = relabel(&workspace, &file, "note=,rating=4.5").entries.remove(0);
    let redraw =
        |window: Window| Ok(Window { is_reviewed: false, ..window.rebuilt(materialise(&drawn("#^# #_# / ### #|#"))) });
    let redrawn = reshape(&workspace, &entry, redraw).unwrap().window;
    assert_eq!(file.read().unwrap().window, redrawn);
    assert_eq!(redrawn.labels["rating"], toml::Value::Float(4.5));
    let text = fs::read_to_string(&file.path).unwrap();
    for comment in ["# From the chapel", "# not sure", "# Ask Ada", "# Held out", "# The end"] {
        assert_eq!(text.matches(comment).count(), 1, "{text}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_and_its_permissions_outlast_an_edit_the_trash_and_undo() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    for is_link in [true, false] {
        let (folder, workspace) = workspace();
        let (file, text) = commented(&workspace);
        fs::set_permissions(&file.path, fs::Permissions::from_mode(0o640)).unwrap();
        if is_link {
            fs::rename(&file.path, folder.path().join("real.toml")).unwrap();
            symlink("../../real.toml", &file.path).unwrap();
        }
        let check = |is_original: bool| {
            assert_eq!(file.path.is_symlink(), is_link);
            assert_eq!(fs::metadata(&file.path).unwrap().permissions().mode() & 0o777, 0o640);
            assert_eq!(fs::read_to_string(&file.path).unwrap() == text, is_original);
        };
        let (_, labelling) = workspace.recording(|workspace| relabel(workspace, &file, "style=rose"));
        check(false);
        undo(&workspace, &labelling).unwrap();
        check(true);

        let trash = |workspace: &Workspace| discard(workspace, std::slice::from_ref(&file)).unwrap();
        let (_, trashing) = workspace.recording(trash);
        assert_eq!(Catalogue::discarded(&workspace).unwrap().entries.len(), 1);
        undo(&workspace, &trashing).unwrap();
        check(true);
        restore(&workspace, &trash(&workspace)).unwrap();
        check(true);
    }
}

#[test]
fn importing_again_applies_the_credit_and_the_labels_and_keeps_the_rest() {
    let (_folder, workspace) = workspace();
    let paths = schematic(&workspace, "w", &materialise(&drawn(LANCET)), Some("file author"));
    let import = |edit| Import { edit, ..importing("a") }.run(&workspace, &paths, |_, _| ()).unwrap();
    let file = find_files(&workspace, &import(Edit::default()).added).unwrap().remove(0);
    relabel(&workspace, &file, "rating=5,builder=Bob");
    assert!(import(Edit::default()).updated.entries.is_empty());

    let labels = vec![Assignment::new("style", "y")];
    let edit = Edit { labels, builder: Some("Ada".into()), licence: Some("CC0".into()), accepts: false };
    let again = import(edit.clone());
    assert_eq!([again.added.len(), again.updated.entries.len(), import(edit).updated.entries.len()], [0, 1, 0]);
    let window = file.read().unwrap().window;
    let said = [window.builder(), window.credit().licence, window.style(), window.labels.get("rating").map(show)];
    assert_eq!(said.map(Option::unwrap), ["Ada", "CC0", "y", "5"]);
}

#[test]
fn a_building_is_one_window_only_if_the_user_says_so() {
    let (_folder, workspace) = workspace();
    let wall = drawn("############# #F.7#####F.7# #...#####...# #...#####...# #nnn#####nnn# #############");
    let block = drawn(&["######## ########"; 8].join("/"));
    for tokens in [wall, block] {
        let paths = schematic(&workspace, "building", &materialise(&tokens), None);
        let refused = importing("a").run(&workspace, &paths, |_, _| ()).unwrap();
        assert!(refused.added.is_empty() && matches!(refused.faults[..], [(_, Error::NotOneWindow { .. })]));
        let whole = Import { mode: ImportMode::Whole, ..importing("a") }.run(&workspace, &paths, |_, _| ());
        assert_eq!(whole.unwrap().added.len(), 1);
    }
}

#[test]
fn no_starter_part_is_mistaken_for_a_building() {
    for entry in ["window", "doorway", "buttress"].into_iter().flat_map(starter::entries) {
        let mut structure = lancet_blocks::Structure::of(&entry.window.build).unwrap();
        let cutter = Cutter { path: &entry.path, schematic: &mut structure, is_boxed: false, facing: None };
        cutter.windows(ImportMode::Single, crate::find).unwrap().remove(0).unwrap();
    }
}

#[test]
fn dealing_again_keeps_the_splits_that_were_or_may_have_been_set_by_hand() {
    let (_folder, workspace) = workspace();
    let parts = starter::entries("window");
    let sources = [SplitSource::Dealt, SplitSource::Dealt, SplitSource::Dealt, SplitSource::Unmarked];
    let files = Vec::from_iter(parts.iter().zip(sources.iter().cycle()).take(24).map(|(entry, &split_source)| {
        let window = Window { split: Split::Test, split_source, ..entry.window.clone() };
        store(&workspace, &format!("a/{}", entry.id), &window)
    }));
    // One is confirmed where it is, and one is changed in a text editor.
    relabel(&workspace, &files[0], "split=test");
    fs::write(&files[1].path, fs::read_to_string(&files[1].path).unwrap().replace("\"test\"", "\"validation\""))
        .unwrap();

    let deal =
        |seed, includes_unmarked| resplit(&workspace, Some(Redeal { datasets: &[], seed, includes_unmarked })).unwrap();
    let split = |place: usize| files[place].read().unwrap().window.split;
    for seed in 0..3 {
        let result = deal(seed, false);
        assert_eq!([result.kept_by_hand, result.kept_unmarked], [2, 6]);
        assert!((3..24).step_by(4).all(|place| split(place) == Split::Test) && !result.moved.is_empty());
    }
    deal(0, true);
    assert!((3..24).step_by(4).any(|place| split(place) != Split::Test));
    assert_eq!([split(0), split(1)], [Split::Test, Split::Validation]);

    relabel(&workspace, &files[0], "split=");
    let result = deal(0, false);
    assert_eq!([result.kept_by_hand, result.kept_unmarked], [1, 0]);
}
