//! The arguments that choose windows, which several commands share.

use anyhow::Result;

use super::report::warn;
use crate::dataset::{Catalogue, Condition, DatasetName, Entry, Order, Query};
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Filter {
    /// Only this dataset; may be given again [default: all]
    #[arg(long = "dataset", value_name = "NAME")]
    pub datasets: Vec<DatasetName>,
    /// Only windows like this, such as style=flowing, 'rating>=4' or reviewed=false; may be given again
    #[arg(long = "where", value_name = "CONDITION")]
    pub conditions: Vec<Condition>,
}

impl Filter {
    pub fn entries(&self, workspace: &Workspace) -> Result<Vec<Entry>> {
        self.sorted(workspace, Vec::new())
    }

    pub fn sorted(&self, workspace: &Workspace, orders: Vec<Order>) -> Result<Vec<Entry>> {
        let (entries, doubt) = self.select(workspace, orders)?;
        doubt.iter().for_each(warn);
        Ok(entries)
    }

    /// The windows, and what seems wrong with the keys. Warns of the files that cannot be read.
    fn select(&self, workspace: &Workspace, orders: Vec<Order>) -> Result<(Vec<Entry>, Option<String>)> {
        let Catalogue { entries, faults } = Catalogue::load(workspace, &self.datasets)?;
        faults.iter().for_each(warn);
        let query = Query { conditions: self.conditions.clone(), orders };
        let doubt =
            query.unknown_key(&entries).map(|key| format!("no window has the key \"{key}\". Check its spelling"));
        Ok((query.apply(entries), doubt))
    }

    pub fn is_open(&self) -> bool {
        self.datasets.is_empty() && self.conditions.is_empty()
    }
}

/// Windows by their ids, or else by a filter.
#[derive(clap::Args)]
pub struct Choice {
    /// As `lancet list` shows them
    #[arg(value_name = "ID", conflicts_with_all = ["datasets", "conditions"])]
    ids: Vec<String>,
    #[command(flatten)]
    filter: Filter,
}

impl Choice {
    pub fn is_empty(&self) -> bool {
        self.ids.is_empty() && self.filter.is_open()
    }

    pub fn ids(self, workspace: &Workspace) -> Result<Vec<String>> {
        anyhow::ensure!(!self.is_empty(), "no window was chosen. Give ids, --dataset or --where");
        if self.filter.is_open() {
            return Ok(self.ids);
        }
        match self.filter.select(workspace, Vec::new())? {
            (_, Some(doubt)) => anyhow::bail!(doubt),
            (entries, None) => Ok(entries.into_iter().map(|entry| entry.id).collect()),
        }
    }
}
