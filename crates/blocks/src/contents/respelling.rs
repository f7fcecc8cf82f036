//! Taking a block entity or an entity from one version to another, with all that is nested in it.
//!
//! Going up, what is nested is respelled before the changes to its holder move it. Going down, after. So nested things
//! are always found in the older of the two layouts, and each is visited once.

use fastnbt::Value;

use super::change::{VersionChange, VersionStep, full, short};
use super::{block_entity, embedded, entity, item, legacy, text};
use crate::caveat::Losses;
use crate::game::names::Registry;
use crate::game::{self, Carryover, DataVersion};
use crate::nbt::{Tags, TagsExt, compounds_in, compounds_in_mut, state_from_tag, state_tag};

/// Where the game's block entities and entities keep each kind of thing, in any version.
const ITEM_KEYS: &str = "ArmorItem ArmorItems Book DecorItem FireworksItem HandItems Inventory Item Items RecordItem SaddleItem \
    Trident body_armor_item buy buyB item key_item sell weapon";
const ENTITY_KEYS: &str = "Entity EntityData Passengers entity entity_data";
const TEXT_KEYS: &str = "CustomName LastOutput custom_name description";
const STATE_KEYS: &str = "BlockState DisplayState blockState block_state carriedBlockState inBlockState";

fn lists(keys: &str, key: &str) -> bool {
    keys.split_whitespace().any(|listed| listed == key)
}

pub struct Respelling<'a> {
    pub from: DataVersion,
    /// 1.13 or later.
    pub to: DataVersion,
    pub losses: &'a mut Losses,
}

impl Respelling<'_> {
    pub fn block_entity(&mut self, tags: &mut Tags) {
        if self.from != self.to {
            embedded::respell(tags, &mut self.step());
            self.block_entity_tags(tags);
        }
    }

    pub fn entity(&mut self, tags: &mut Tags) {
        if self.from != self.to {
            embedded::respell(tags, &mut self.step());
            self.entity_tags(tags);
        }
    }

    fn block_entity_tags(&mut self, tags: &mut Tags) {
        // A mod's signs, banners and heads build on the game's. Its other tags are its own.
        let is_games =
            !tags.id().contains(':') || ["sign", "banner", "skull"].iter().any(|word| tags.id().contains(word));
        if is_games && self.is_legacy() {
            legacy::block_entity(tags);
        }
        if !is_games {
            self.name_mods_data(tags);
        }
        self.own_components(tags);
        self.apply(if is_games { block_entity::CHANGES } else { &[] }, tags, |this, tags| {
            this.holdings(tags, is_games)
        });
    }

    fn entity_tags(&mut self, tags: &mut Tags) {
        if tags.id().contains(':') {
            self.name_mods_data(tags);
        }
        if self.is_legacy() {
            legacy::dismount(tags);
            legacy::entity(tags);
        }
        self.apply(entity::CHANGES, tags, |this, tags| {
            this.holdings(tags, true);
            if tags.id() == "text_display" {
                this.text(tags.get_mut("text"));
            }
        });
        self.rename(tags, Registry::Entity);
        entity::unknown_breed(tags, self.to).inspect(|breed| self.losses.missing.add(breed, 1));
    }

    /// Only the mod knows how its own tags have changed.
    fn name_mods_data(&mut self, tags: &Tags) {
        if tags.len() > 1 {
            self.losses.missing.add(&format!("the data of {}", tags.id()), 1);
        }
    }

    pub(super) fn item(&mut self, tags: &mut Tags) {
        if self.is_legacy() {
            legacy::item(tags);
        }
        rename_components(tags, |name| short(name).into());
        self.apply(item::CHANGES, tags, Self::item_holdings);
        rename_components(tags, |name| {
            name.strip_prefix('!').map_or_else(|| full(name), |name| format!("!{}", full(name)))
        });
        self.rename(tags, Registry::Item);
    }

    fn is_legacy(&self) -> bool {
        self.from < DataVersion::FLATTENING
    }

    fn crosses(&self, version: i32) -> bool {
        (self.from.0 < version) != (self.to.0 < version)
    }

    fn step(&mut self) -> VersionStep<'_> {
        VersionStep { is_up: self.from < self.to, from: self.from, to: self.to, losses: self.losses }
    }

    fn apply(&mut self, changes: &[VersionChange], tags: &mut Tags, nested: impl FnOnce(&mut Self, &mut Tags)) {
        let due = Vec::from_iter(changes.iter().filter(|(version, _)| self.crosses(*version)));
        if self.from < self.to {
            nested(self, tags);
            due.into_iter().for_each(|(_, change)| change(tags, &mut self.step()));
        } else {
            due.into_iter().rev().for_each(|(_, change)| change(tags, &mut self.step()));
            nested(self, tags);
        }
    }

    fn rename(&mut self, tags: &mut Tags, registry: Registry) {
        let name = tags.id().to_owned();
        if name.is_empty() || name.contains([':', '.']) && !name.starts_with("legacy:") {
            return;
        }
        match registry.respell(&name, self.from, self.to) {
            Some(respelled) => tags.put("id", full(respelled)),
            None => self.losses.missing.add(&full(&name), 1),
        }
    }

    /// Respells what a block entity or an entity holds. In a mod's, only items and its name can be recognised.
    fn holdings(&mut self, tags: &mut Tags, is_games: bool) {
        for (key, value) in tags {
            match key.as_str() {
                "components" => {}
                "CustomName" => self.text(Some(value)),
                _ if !is_games => self.search(value, false),
                "TileEntityData" => compounds_in_mut(value).for_each(|data| self.block_entity_tags(data)),
                "SpawnData" if compounds_in(value).all(|data| data.contains_key("id")) => self.entities(Some(value)),
                "equipment" => {
                    compounds_in_mut(value).flat_map(Tags::values_mut).for_each(|stack| self.items(Some(stack)))
                }
                key if lists(ITEM_KEYS, key) => self.items(Some(value)),
                key if lists(ENTITY_KEYS, key) => self.entities(Some(value)),
                key if lists(TEXT_KEYS, key) => self.text(Some(value)),
                key if lists(STATE_KEYS, key) => self.state(value),
                _ => self.search(value, true),
            }
        }
    }

    /// Looks for items by their shape.
    fn search(&mut self, value: &mut Value, is_games: bool) {
        // A tooltip's item is respelled with the text that it is in.
        for tags in compounds_in_mut(value).filter(|tags| !tags.contains_key("action")) {
            if tags.contains_key("id") && ["Count", "count"].iter().any(|&key| tags.contains_key(key)) {
                self.item(tags);
            } else {
                self.holdings(tags, is_games);
            }
        }
    }

    fn item_holdings(&mut self, item: &mut Tags) {
        let is_written_book = item.id() == "written_book";
        if let Some(tag) = item.compound_mut("tag") {
            self.text(tag.at_mut("display.Name"));
            self.lore(tag.at_mut("display.Lore"));
            self.lines(tag.get_mut("pages").filter(|_| is_written_book));
            self.items(tag.get_mut("Items"));
            self.items(tag.get_mut("ChargedProjectiles"));
            self.entities(tag.get_mut("EntityTag"));
            tag.each_mut("BlockEntityTag").for_each(|data| self.block_entity_tags(data));
        }
        let Some(components) = item.compound_mut("components") else { return };
        for (name, value) in components {
            match name.as_str() {
                "custom_name" | "item_name" => self.text(Some(value)),
                "lore" => self.lines(Some(value)),
                "bundle_contents" | "charged_projectiles" | "use_remainder" => self.items(Some(value)),
                "entity_data" => self.entities(Some(value)),
                "block_entity_data" => compounds_in_mut(value).for_each(|data| self.block_entity_tags(data)),
                "container" | "bees" => compounds_in_mut(value).for_each(|slot| self.holdings(slot, true)),
                "written_book_content" => compounds_in_mut(value).for_each(|book| self.pages(book)),
                _ => {}
            }
        }
    }

    /// Since 1.20.5, a block entity keeps those components of its item that it has no tags for.
    fn own_components(&mut self, tags: &mut Tags) {
        let Some(components) = tags.take_compound("components") else { return };
        if self.to.0 < item::COMPONENTS {
            let name = components.get("minecraft:item_name").filter(|_| !tags.contains_key("CustomName"));
            tags.put_some("CustomName", name.cloned());
            let others = components.keys().map(|name| short(name)).filter(|&name| name != "item_name");
            others.for_each(|name| self.step().lose(&format!("the item component {name}")));
        } else {
            let mut holder = crate::nbt::tags([("components", Value::Compound(components))]);
            self.item(&mut holder);
            tags.put_some("components", holder.take("components"));
        }
    }

    fn items(&mut self, value: Option<&mut Value>) {
        value.into_iter().flat_map(compounds_in_mut).for_each(|stack| self.item(stack));
    }

    fn entities(&mut self, value: Option<&mut Value>) {
        value.into_iter().flat_map(compounds_in_mut).for_each(|entity| self.entity_tags(entity));
    }

    fn text(&mut self, value: Option<&mut Value>) {
        if let Some(value) = value.filter(|_| self.crosses(text::AS_TAGS)) {
            text::respell(value, &mut self.step());
        }
    }

    fn lines(&mut self, value: Option<&mut Value>) {
        if let Some(Value::List(lines)) = value.filter(|_| self.crosses(text::AS_TAGS)) {
            text::respell_lines(lines, &mut self.step());
        }
    }

    fn lore(&mut self, mut value: Option<&mut Value>) {
        if self.crosses(item::LORE_AS_JSON) && self.from < self.to {
            text::map_strings(value.as_deref_mut(), text::literal);
        }
        self.lines(value.as_deref_mut());
        if self.crosses(item::LORE_AS_JSON) && self.to < self.from {
            text::map_strings(value, text::plain);
        }
    }

    fn pages(&mut self, book: &mut Tags) {
        if book.each_mut("pages").any(|page| page.contains_key("raw")) {
            book.each_mut("pages").flat_map(Tags::values_mut).for_each(|page| self.text(Some(page)));
        } else {
            self.lines(book.get_mut("pages"));
        }
    }

    fn state(&mut self, value: &mut Value) {
        let Some(stored) = state_from_tag(value) else { return };
        let upgraded = if self.is_legacy() && stored.properties().any(|(key, _)| matches!(key, "variant" | "color")) {
            game::FLATTENING.apply(&stored)
        } else {
            game::upgrade(stored, self.from)
        };
        let (state, fit) = game::downgrade(&upgraded, self.to);
        if fit == Carryover::Missing {
            self.losses.missing.add(state.name(), 1);
        }
        *value = state_tag(&state, self.to);
    }
}

fn rename_components(item: &mut Tags, rename: impl Fn(&str) -> String) {
    if let Some(components) = item.compound_mut("components") {
        *components = components.drain().map(|(name, value)| (rename(&name), value)).collect();
    }
}

/// The version that the shape of a record suggests, for a file whose own cannot be believed.
pub fn guess_version(tags: &Tags) -> DataVersion {
    fn has(tags: &Tags, is_sign: &impl Fn(&Tags) -> bool) -> bool {
        is_sign(tags) || tags.values().flat_map(compounds_in).any(|inner| has(inner, is_sign))
    }
    let has_key = |keys: &str| has(tags, &|tags: &Tags| tags.keys().any(|key| lists(keys, key)));
    let has_tag_text = |tags: &Tags| {
        let is_json = |line: &Value| line.as_str().is_some_and(|line| line.starts_with(['{', '"', '[']));
        matches!(tags.get("messages"), Some(Value::List(lines)) if !lines.iter().all(is_json))
    };
    let is_old_stack = |tags: &Tags| tags.contains_key("Count") && (tags.is_set("Damage") || tags.int("id").is_some());
    match () {
        () if has_key("block_pos equipment") || has(tags, &has_tag_text) => DataVersion::V1_21_5,
        () if has_key("count components profile patterns") => DataVersion::DEFAULT,
        () if has_key("front_text variant") => DataVersion::V1_20_4,
        () if has_key("EntityId") || has(tags, &is_old_stack) => DataVersion::V1_12_2,
        () => DataVersion::V1_17_1,
    }
}
