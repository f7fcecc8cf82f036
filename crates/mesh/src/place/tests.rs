use glam::DQuat;

use super::*;
use crate::read::samples;

fn house() -> Model {
    Model::decode("house.obj".as_ref(), samples::obj().as_bytes()).unwrap()
}

fn sized(size: Sizing) -> Placement {
    Placement { size: Some(size), ..Placement::default() }
}

#[test]
fn a_surveyed_house_is_stood_up_and_turned_to_the_grid() {
    for degrees in [0.0_f64, 3.0, -27.5, 40.0] {
        let mut model = house();
        let lying = DQuat::from_rotation_x(90_f64.to_radians()) * DQuat::from_rotation_y(degrees.to_radians());
        model.transform(DAffine3::from_rotation_translation(lying, DVec3::new(2_683_000.0, 1_247_000.0, 410.0)));
        let ridge_end = model.objects[1].meshes[0].positions[1];
        let placed = model.place(&sized(Sizing::Scale(2.0))).unwrap();
        assert!(placed.up == UpAxis::Z && placed.is_up_guessed && (placed.turn + degrees).abs() < 1e-6);
        assert!(placed.extent.abs_diff_eq(DVec3::new(16.0, 14.0, 12.0), 1e-6), "{}", placed.extent);
        assert!(placed.transform.transform_point3(ridge_end).abs_diff_eq(DVec3::new(0.0, 14.0, 6.0), 1e-6));
    }
}

#[test]
fn what_the_builder_says_overrules_the_guesses() {
    let guessed = house().place(&sized(Sizing::Height(21.0))).unwrap();
    assert_eq!(guessed.summary(), "Guessed that y is up (--up overrules that); scale 3");
    let told = Placement { up: Some(UpAxis::Z), turn: Some(-90.0), ..sized(Sizing::Height(12.0)) };
    let told = house().place(&told).unwrap();
    assert_eq!(told.summary(), "Z is up; scale 2; turned 90.0° clockwise");
    assert!(told.extent.abs_diff_eq(DVec3::new(14.0, 12.0, 16.0), 1e-9));
}

#[test]
fn a_size_is_asked_for_unless_the_format_has_metres() {
    let message = house().place(&Placement::default()).unwrap_err().to_string();
    assert!(["8 by 6, and 7 high", "--height", "--scale"].iter().all(|word| message.contains(word)), "{message}");
    let in_feet = Model { metres_per_unit: Some(0.3048), ..house() };
    assert_eq!(in_feet.place(&Placement::default()).unwrap().scale, 0.3048);
}

#[test]
fn buildings_are_chosen_by_id_or_name_and_keep_their_places() {
    let mut town = Model { is_collection: true, metres_per_unit: Some(1.0), ..Model::default() };
    for (number, name) in (0..).zip(["Keble College", "Keble College Chapel", "St Mary's, Oxford"]) {
        let mut one = house();
        one.transform(DAffine3::from_translation(DVec3::X * 20.0 * f64::from(number)));
        let mut building = one.objects[0].clone();
        building.meshes = one.meshes().cloned().collect();
        (building.id, building.name) = (format!("way/{number}7"), Some(name.into()));
        town.objects.push(building);
    }
    let choose = |select: &[&str]| {
        let select = select.iter().map(|&text| text.into()).collect();
        town.clone().place(&Placement { select, up: Some(UpAxis::Y), ..Placement::default() })
    };
    for (select, length) in [
        (&["keble college"][..], 8.0),
        (&["Keble"], 28.0),
        (&["St Mary's, Oxford"], 8.0),
        (&["way/07", "st marys"], 48.0),
        (&["17,27"], 28.0),
        (&["ALL"], 48.0),
    ] {
        assert_eq!(choose(select).unwrap().extent.x, length, "{select:?}");
    }
    assert_eq!(choose(&[]).unwrap_err().listing().unwrap().0.len(), 3);
    assert_eq!(choose(&["Exeter Chapel"]).unwrap_err().listing().unwrap().0[0].id, "way/17");
}

#[test]
fn a_crop_keeps_points_faces_and_whole_buildings() {
    let cropped = |model: Model, crop: &str| {
        model.place(&Placement { crop: crop.parse().ok(), turn: Some(0.0), ..sized(Sizing::Scale(1.0)) })
    };
    let survey = Model::decode("house.las".as_ref(), &samples::las(0, false)).unwrap();
    assert_eq!(cropped(survey.clone(), "9, 3.5, -1, -1").unwrap().model.point_count(), 6);
    let message = cropped(survey, "20,20,30,30").unwrap_err().to_string();
    assert!(message.contains("lies in 0,0,8,6") && message.contains("--crop"), "{message}");
    assert_eq!(cropped(house(), "-1,-1,9,0.1").unwrap().extent, DVec3::new(8.0, 4.0, 0.0));
    let town = Model { is_collection: true, ..house() };
    assert_eq!(cropped(town, "3,2,5,4").unwrap().extent, DVec3::new(8.0, 7.0, 6.0));
}
