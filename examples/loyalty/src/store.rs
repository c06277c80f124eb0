//! Rows of JSON in redb.

use anyhow::{Context, Result};
use redb::{Database, ReadableDatabase, ReadableTable, TableDefinition, WriteTransaction};
use serde::{Serialize, de::DeserializeOwned};

use crate::model::{Member, Sale};

pub trait Row: Serialize + DeserializeOwned {
    const TABLE: TableDefinition<'static, &'static str, &'static [u8]>;
}

impl Row for Member {
    const TABLE: TableDefinition<'static, &str, &[u8]> = TableDefinition::new("members");
}

impl Row for Sale {
    const TABLE: TableDefinition<'static, &str, &[u8]> = TableDefinition::new("receipts");
}

pub struct Store(Database);

impl Store {
    pub fn new(db: Database) -> Result<Self> {
        // A read cannot open a table that no write has made.
        let txn = db.begin_write()?;
        txn.open_table(Member::TABLE)?;
        txn.open_table(Sale::TABLE)?;
        txn.commit()?;
        Ok(Self(db))
    }

    pub fn get<R: Row>(&self, key: &str) -> Result<Option<R>> {
        read(&self.0.begin_read()?.open_table(R::TABLE)?, key)
    }

    pub fn begin(&self) -> Result<Transaction> {
        Ok(Transaction(self.0.begin_write()?))
    }
}

/// Rolls back unless committed.
pub struct Transaction(WriteTransaction);

impl Transaction {
    pub fn get<R: Row>(&self, key: &str) -> Result<Option<R>> {
        read(&self.0.open_table(R::TABLE)?, key)
    }

    pub fn put<R: Row>(&self, key: &str, row: &R) -> Result<()> {
        self.0.open_table(R::TABLE)?.insert(key, serde_json::to_vec(row)?.as_slice())?;
        Ok(())
    }

    pub fn commit(self) -> Result<()> {
        Ok(self.0.commit()?)
    }
}

fn read<R: Row>(
    table: &impl ReadableTable<&'static str, &'static [u8]>,
    key: &str,
) -> Result<Option<R>> {
    table
        .get(key)?
        .map(|row| serde_json::from_slice(row.value()).context("corrupt row"))
        .transpose()
}
