//! `brwsum show`.

use std::path::Path;

use serde_json::{Value, json};

use super::console::Console;
use super::inputs::Stdin;
use crate::error::Result;
use crate::escape::{escape, hex};
use crate::manifest::{Kind, Manifest};
use crate::pool::Pool;
use crate::store::Input;

pub(super) fn run(path: &Path, as_json: bool, console: &Console) -> Result<u8> {
    let Input { source, name, .. } = Stdin::default().manifest(path)?;
    let Manifest { header, list, seal } =
        Manifest::read(source, &Pool::new(None)).map_err(|error| error.about(name))?;
    let count = |kinds: &[Kind]| (0..list.len()).filter(|&entry| kinds.contains(&list.kind(entry))).count();
    let sizes =
        (0..list.len()).filter(|&entry| list.kind(entry).is_file()).map(|entry| list.record(entry).size);
    let totals = [
        ("entries", list.len().into()),
        ("files", count(&[Kind::File, Kind::Stream]).into()),
        ("bytes", sizes.fold(0, u64::saturating_add).into()),
        ("directories", count(&[Kind::Directory, Kind::Mount]).into()),
        ("links", count(&[Kind::Link]).into()),
        ("others", count(&[Kind::Other]).into()),
        ("unreadable", Value::from(count(&[Kind::Unreadable]))),
    ];
    if as_json {
        let mut object = json!({
            "authenticated": false,
            "version": 1,
            "algorithm": header.algorithm.to_string(),
            "kdf": header.kdf.to_string(),
            "salt": hex(&header.salt),
            "key_check": hex(&header.key_check),
            "label": header.label.as_deref().map(escape),
            "walk": header.walk_names(),
            "metadata": header.column_names(),
            "exclude": header.excludes.iter().map(|pattern| escape(pattern.as_bytes())).collect::<Vec<_>>(),
        });
        totals.into_iter().for_each(|(name, total)| object[name] = total);
        object["seal"] = hex(&seal.0).into();
        console.print(format_args!("{object}\n"))?;
    } else {
        let totals: String = totals.iter().map(|(name, total)| format!("{name} {total}\n")).collect();
        console.print(format_args!("{header}{totals}seal {}\n", hex(&seal.0)))?;
    }
    console
        .note("nothing was authenticated: anyone could have written this; `brwsum verify` checks the seal");
    Ok(0)
}
