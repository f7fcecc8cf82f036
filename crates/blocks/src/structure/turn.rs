//! Mirroring and turning what entities and block entities hold.

use std::array::from_fn;

use fastnbt::Value;

use super::entity::{map_cells, position};
use super::hanging::{Facing, Hanging};
use crate::block::{BlockState, Bounds, Mirror, Transform};
use crate::game::DataVersion;
use crate::nbt::{Tags, TagsExt, double_list, float_list, numbers, state_from_tag, state_tag};

const MIRROR_X: Transform = Transform { mirror: Some(Mirror::X), quarter_turns: 0 };

/// About the origin, as [`Transform::cell`] moves the blocks.
pub fn entity(tags: &mut Tags, transform: Transform, version: DataVersion) {
    let hanging = position(tags).and_then(|position| Hanging::of(tags, position));
    for key in ["Pos", "Motion"] {
        tags.put_some(key, tags.get(key).and_then(numbers).map(|vector| double_list(transform.vector(vector))));
    }
    let [yaw, pitch] = tags.get("Rotation").and_then(numbers).unwrap_or([0.0; 2]);
    tags.put("Rotation", float_list([transform.angle(yaw, 360.0), pitch]));
    map_cells(tags, |cell| transform.cell(cell));
    face(tags, "AttachFace", transform, |number| number);
    state(tags, "BlockState", transform, version);

    if let Some(hanging) = hanging {
        hanging.transformed(transform).write(tags, version);
        if tags.contains_key("Item") {
            // A map turns in quarters, and other items in eighths.
            let steps_in_quarter =
                if tags.text("Item.id").is_some_and(|id| id.ends_with("filled_map")) { 1 } else { 2 };
            let steps = tags.int("ItemRotation").unwrap_or(0) & 7;
            let mirrored = if transform.mirror.is_some() { -steps } else { steps };
            tags.put("ItemRotation", ((mirrored + steps_in_quarter * hanging.item_turns(transform)) & 7) as i8);
        }
    }
    // The yaw turns a model. What is left of a mirror is one in the model's own x.
    if transform.mirror.is_some() {
        match tags.id() {
            "armor_stand" => mirror_pose(tags),
            "block_display" | "item_display" | "text_display" => mirror_display(tags, version),
            _ => {}
        }
    }
    tags.each_mut("Passengers").for_each(|passenger| entity(passenger, transform, version));
}

fn exchange(tags: &mut Tags, a: &str, b: &str) {
    let first = tags.take(a);
    tags.rename(b, a);
    tags.put_some(b, first);
}

fn mirror_pose(stand: &mut Tags) {
    let Some(pose) = stand.compound_mut("Pose") else { return };
    exchange(pose, "LeftArm", "RightArm");
    exchange(pose, "LeftLeg", "RightLeg");
    for angles in pose.values_mut() {
        if let Some([x, y, z]) = numbers(angles) {
            *angles = float_list([x, -y, -z]);
        }
    }
    // What a posed arm holds goes with it.
    if pose.contains_key("LeftArm") || pose.contains_key("RightArm") {
        exchange(stand, "equipment.mainhand", "equipment.offhand");
        if let Some(mut hands) = stand.take_each("HandItems") {
            hands.resize(2, Tags::new());
            stand.put_each("HandItems", hands.into_iter().rev());
        }
    }
}

/// A display draws its model through a translation, a rotation, a scale and another rotation.
fn mirror_display(display: &mut Tags, version: DataVersion) {
    let is_block = display.id() == "block_display";
    if !is_block && !display.contains_key("transformation") {
        return;
    }
    let triple = |key, usual| display.at(key).and_then(numbers::<3>).unwrap_or([usual; 3]);
    let [x, y, z] = triple("transformation.translation", 0.0);
    let scale = triple("transformation.scale", 1.0);
    let [left, right] = ["transformation.left_rotation", "transformation.right_rotation"].map(|key| {
        let [x, y, z, w] = display.at(key).and_then(numbers).unwrap_or([0.0, 0.0, 0.0, 1.0]);
        [x, -y, -z, w]
    });
    // A block's model lies east of its origin, so its mirror image starts one block further west.
    let west = rotated([if is_block { -1.0 } else { 0.0 }, 0.0, 0.0], right);
    let shift = rotated(from_fn(|axis| west[axis] * scale[axis]), left);
    display.put("transformation.translation", float_list([shift[0] - x, shift[1] + y, shift[2] + z]));
    display.put("transformation.left_rotation", float_list(left));
    display.put("transformation.scale", float_list(scale));
    display.put("transformation.right_rotation", float_list(right));
    state(display, "block_state", MIRROR_X, version);
}

/// By a unit quaternion.
fn rotated(vector: [f64; 3], [x, y, z, w]: [f64; 4]) -> [f64; 3] {
    let cross = |[a, b, c]: [f64; 3]| [y * c - z * b, z * a - x * c, x * b - y * a];
    let once = cross(vector);
    let twice = cross(once);
    from_fn(|axis| vector[axis] + 2.0 * (w * once[axis] + twice[axis]))
}

fn face<T: Into<Value>>(tags: &mut Tags, key: &str, transform: Transform, typed: fn(i8) -> T) {
    tags.put_some(
        key,
        tags.int(key).and_then(Facing::numbered).map(|face| typed(face.transformed(transform).number())),
    );
}

fn state(tags: &mut Tags, key: &str, transform: Transform, version: DataVersion) {
    tags.put_some(
        key,
        tags.get(key).and_then(state_from_tag).map(|state| state_tag(&transform.state(&state), version)),
    );
}

/// Whether the block entity of `block` can hold a direction or an offset.
pub fn is_directional(block: &BlockState) -> bool {
    matches!(block.vanilla_name(), Some("moving_piston" | "jigsaw" | "structure_block" | "decorated_pot"))
}

pub fn block_entity(tags: &mut Tags, transform: Transform, version: DataVersion) {
    face(tags, "facing", transform, i32::from);
    state(tags, "blockState", transform, version);
    let final_state = tags.text("final_state").and_then(|text| text.parse().ok());
    tags.put_some("final_state", final_state.map(|state| transform.state(&state).to_string()));
    if transform.mirror.is_some() {
        exchange(tags, "sherds.left", "sherds.right");
        if let Some(Value::List(sherds)) = tags.get_mut("sherds")
            && sherds.len() > 2
        {
            sherds.swap(1, 2);
        }
    }
    // The box of a structure block.
    let keys = [["posX", "posY", "posZ"], ["sizeX", "sizeY", "sizeZ"]];
    let [corner, size] = keys.map(|keys| keys.map(|key| i64::from(tags.int(key).unwrap_or(0))));
    if size.iter().all(|&side| side > 0) {
        let turned = transform.bounds(Bounds::at(corner, size.map(|side| side as usize)));
        let ints = turned.min.into_iter().chain(turned.size().map(|side| side as i64));
        keys.as_flattened().iter().zip(ints).for_each(|(key, int)| tags.put(key, int as i32));
    }
}
