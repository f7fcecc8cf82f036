//! Withdrawn work stays out until it is restored.

use lancet_blocks::{Bounds, Transform};

use super::*;
use crate::{mirrored, tokenise};

/// It is lopsided, so that its mirror image is other blocks.
const ADAS: &str = "..J#L.. .JF.^L. JF_|.7L #..|..# #..|..# #..|..# #nnnnn#";

fn credited(drawing: &str, builder: Option<&str>) -> Window {
    Window::by(materialise(&drawn(drawing)), builder)
}

/// Ada's window, in a wall that is three blocks thicker on each side.
fn in_a_wall() -> Build {
    let own = drawn(ADAS);
    materialise(&lancet_blocks::Grid::from_fn([13, 13, 1], |[x, y, z]| {
        if (3..10).contains(&x) && (3..10).contains(&y) { own[[x - 3, y - 3, z]] } else { crate::Token::Full }
    }))
}

fn import(workspace: &Workspace, import: Import, build: &Build, author: Option<&str>) -> Imported {
    import.run(workspace, &schematic(workspace, "any", build, author), |_, _| ()).unwrap()
}

fn is_kept_out(imported: &Imported) -> bool {
    imported.added.is_empty() && matches!(&imported.skipped[..], [(_, Skip::Withdrawn(builder))] if builder == "Ada L")
}

fn stored_ids(workspace: &Workspace) -> Vec<String> {
    Catalogue::stored(workspace).unwrap().entries.into_iter().map(|entry| entry.id).collect()
}

fn assert_stays_out_until_restored(workspace: &Workspace, trashed: &[String]) {
    let own = materialise(&drawn(ADAS));
    let cut = |corners: &str| Import { region: Some(corners.parse::<Bounds>().unwrap()), ..importing("b") };
    let sideways = Import { facing: Some(lancet_blocks::Direction::South), ..importing("b") };
    let taller = materialise(&drawn(&ADAS.replace("#nnnnn#", "#..|..# #..|..# #nnnnn#")));
    for (name, how, build, author) in [
        ("the same", importing("b"), own.clone(), None),
        ("credited to another", importing("b"), own.clone(), Some("Eve")),
        ("mirrored", importing("b"), materialise(&mirrored(&tokenise(&own))), None),
        ("turned", importing("b"), own.clone().transformed(Transform::turns(2)), None),
        ("left sideways", sideways, own.clone().turned(1), None),
        ("taller", importing("b"), taller, None),
        ("with two blocks changed", importing("b"), materialise(&drawn(&ADAS.replace("JF_|.7L", "JF.|_7L"))), None),
        ("with its wall", importing("b"), in_a_wall(), None),
        ("in a box that is off centre", cut("4,1,0,11,9,0"), in_a_wall(), None),
        ("without its jambs", cut("4,4,0,8,9,0"), in_a_wall(), None),
        ("through the inbox", Inbox::import(0), in_a_wall(), None),
        ("another of hers", importing("b"), materialise(&drawn(LANCET)), Some("Bob & adal")),
    ] {
        let imported = import(workspace, how, &build, author);
        assert!(is_kept_out(&imported), "{name}: {:?} {:?} {:?}", imported.added, imported.skipped, imported.faults);
    }
    let add = || {
        let windows = vec![Window::new(own.clone(), Origin::Drawn)];
        NewWindows { dataset: "c".parse().unwrap(), name: "w".into(), windows, edit: Edit::default(), seed: 0 }
            .run(workspace)
    };
    assert!(matches!(add(), Err(Error::Withdrawn(_))));
    let other = find_files(workspace, &import(workspace, importing("b"), &materialise(&drawn(LANCET)), None).added);
    let other = other.unwrap()[0].read().unwrap();
    assert!(matches!(reshape(workspace, &other, |window| Ok(window.rebuilt(own.clone()))), Err(Error::Withdrawn(_))));

    assert_eq!(restore(workspace, trashed).unwrap().builders, ["Ada L"]);
    assert!(Withdrawals::load(workspace).unwrap().is_empty());
    assert_eq!(add().unwrap(), 1);
    assert_eq!(import(workspace, importing("b"), &in_a_wall(), Some("Ada L")).added.len(), 1);
}

#[test]
fn a_withdrawn_design_stays_out_however_it_is_cut() {
    let (_folder, workspace) = workspace();
    store(&workspace, "a/hers", &credited(ADAS, Some("Bob, ADA  l")));
    let trashed = withdraw(&workspace, "Ada L", &[], &[]).unwrap();
    assert_stays_out_until_restored(&workspace, &trashed);
}

#[test]
fn other_tracery_in_the_same_frame_is_no_copy_nor_is_anothers_likeness() {
    let (_folder, workspace) = workspace();
    store(&workspace, "a/hers", &credited(ADAS, Some("Ada L")));
    withdraw(&workspace, "Ada L", &[], &[]).unwrap();
    let other = materialise(&drawn(&ADAS.replace(".JF.^L. JF_|.7L", ".JF.7L. JF7_F7L")));
    assert_eq!(import(&workspace, importing("b"), &other, None).added.len(), 1);
    let alike = materialise(&drawn(&ADAS.replace("JF_|.7L", "JF.|_7L")));
    assert_eq!(import(&workspace, importing("b"), &alike, Some("Eve")).added.len(), 1);
}

#[test]
fn a_design_that_the_first_release_withdrew_stays_out_too() {
    let (_folder, workspace) = workspace();
    credited(ADAS, Some("Ada L")).write(&workspace.trash().join("a/hers.toml")).unwrap();
    // Eve has other windows, so hers was merely trashed.
    credited("#^# #.# ###", Some("Eve")).write(&workspace.trash().join("a/eves.toml")).unwrap();
    let last = store(&workspace, "a/last", &credited("#F7# #..# ####", Some("eve")));
    assert_eq!(Vec::from_iter(Withdrawals::load(&workspace).unwrap().builders()), ["Ada L"]);
    discard(&workspace, &[last]).unwrap();
    assert_stays_out_until_restored(&workspace, &["hers".into()]);
}

#[test]
fn trashing_all_of_a_builders_windows_withdraws_nothing() {
    let (_folder, workspace) = workspace();
    discard(&workspace, &[store(&workspace, "a/hers", &credited(ADAS, Some("Ada L")))]).unwrap();
    assert!(Withdrawals::load(&workspace).unwrap().is_empty());
}

#[test]
fn uncredited_copies_go_too_and_windows_come_back_one_by_one_or_all_at_once() {
    let (_folder, workspace) = workspace();
    store(&workspace, "a/first", &credited(ADAS, Some("Ada L")));
    store(&workspace, "a/second", &credited(LANCET, Some("Ada L")));
    store(&workspace, "b/bobs", &credited(ADAS, Some("Bob")));
    store(&workspace, "b/copy", &Window::new(in_a_wall(), Origin::Imported));
    let used = Catalogue::stored(&workspace).unwrap().entries;
    let withdrawn_among_used = || Withdrawals::load(&workspace).unwrap().among(&used).pop().map(|work| work.windows);

    assert_eq!(withdraw(&workspace, "ada l", &[], &[]).unwrap(), ["first", "second", "copy"]);
    assert_eq!(withdrawn_among_used(), Some(3));
    assert!(restore(&workspace, &["second".into()]).unwrap().builders.is_empty());
    assert_eq!(withdrawn_among_used(), Some(2));
    assert_eq!(restore_builder(&workspace, "ADA L").unwrap().ids, ["first", "copy"]);
    assert_eq!(withdrawn_among_used(), None);
    assert!(matches!(restore_builder(&workspace, "Ada L"), Err(Error::NotWithdrawn { .. })));
}

#[test]
fn a_withdrawal_outlasts_the_trash_takes_what_is_credited_later_and_can_be_undone() {
    let (_folder, workspace) = workspace();
    store(&workspace, "a/hers", &credited(ADAS, Some("Ada L")));
    let unknown = store(&workspace, "a/unknown", &credited(LANCET, None));
    let (_, change) = workspace.recording(|workspace| withdraw(workspace, "Ada L", &[], &[]).unwrap());
    undo(&workspace, &change).unwrap();
    assert!(Withdrawals::load(&workspace).unwrap().is_empty() && stored_ids(&workspace) == ["hers", "unknown"]);

    withdraw(&workspace, "Ada L", &[], &[]).unwrap();
    assert_eq!(relabel(&workspace, &unknown, "builder=ada l").withdrawn, ["unknown"]);
    fs::remove_dir_all(workspace.trash()).unwrap();
    for drawing in [ADAS, LANCET] {
        assert!(is_kept_out(&import(&workspace, importing("b"), &materialise(&drawn(drawing)).turned(1), None)));
    }
}

#[test]
fn few_starter_windows_are_taken_for_copies_of_each_other() {
    let parts = starter::entries("window");
    let orientations = Vec::from_iter(parts.iter().map(|entry| overlap::Orientations::of(&entry.window.build)));
    let mut mistaken = Vec::new();
    for (place, entry) in parts.iter().enumerate().step_by(4) {
        let original = overlap::Original::of(&entry.window.build);
        let copies =
            (0..parts.len()).filter(|&other| original.is_copied_by(&orientations[other], overlap::COPIED_SHARE));
        let copies = Vec::from_iter(copies);
        assert!(copies.contains(&place), "{}", entry.id);
        mistaken.extend(copies.into_iter().filter(|&other| other != place).map(|other| (&entry.id, &parts[other].id)));
    }
    assert!(mistaken.is_empty(), "{mistaken:?}");
}
