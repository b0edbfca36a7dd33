//! Each layer of the library imports only from those below it, and no sibling modules import each other.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// The lowest first. `docs/architecture.md` says what each is for.
const LAYERS: [&str; 18] = [
    "text", "sys", "error", "warning", "kernel", "run", "hash", "key", "manifest", "sums", "store", "read",
    "archive", "tree", "mend", "parity", "compare", "ops",
];
/// The root, and the command, which is a crate of its own and so sees only what is public.
const NOT_LAYERS: [&str; 3] = ["lib", "main", "cli"];

fn files_at(path: PathBuf) -> Vec<PathBuf> {
    if !path.is_dir() {
        return vec![path];
    }
    fs::read_dir(path).unwrap().flat_map(|entry| files_at(entry.unwrap().path())).collect()
}

/// The name after each `crate::` outside comments, with its line number. For `crate::{` it is empty.
fn imports(source: &str) -> impl Iterator<Item = (usize, &str)> {
    source.lines().zip(1..).flat_map(|(line, number)| {
        let code = line.split("//").next().unwrap();
        let ends_name = |c: char| !c.is_alphanumeric() && c != '_';
        code.split("crate::").skip(1).map(move |path| (number, path.split(ends_name).next().unwrap()))
    })
}

#[test]
fn no_layer_imports_from_one_above_it() {
    let (mut faults, mut checked) = (Vec::new(), 0);
    for module in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap() {
        let module = module.unwrap().path();
        let name = module.file_stem().unwrap().to_string_lossy().into_owned();
        if NOT_LAYERS.contains(&&*name) || name.starts_with('.') {
            continue;
        }
        let level = LAYERS.iter().position(|&layer| layer == name);
        let allowed = &LAYERS[..=level.unwrap_or_else(|| panic!("`{name}` has no place among the layers"))];
        for file in files_at(module).iter().filter(|file| file.extension() == Some("rs".as_ref())) {
            // An import through the root is a fault too, since it hides which layer it is from.
            for (line, import) in imports(&fs::read_to_string(file).unwrap()) {
                checked += 1;
                if !allowed.contains(&import) {
                    faults.push(format!("{}:{line}: `{name}` uses `crate::{import}`", file.display()));
                }
            }
        }
    }
    assert!(checked > 0, "no import was found");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Each path in `source` that starts with `crate` or `super`, outside comments and the tests at its end.
/// Braces are multiplied out.
fn paths(source: &str) -> Vec<Vec<&str>> {
    let (mut found, mut path, mut prefixes) = (Vec::new(), Vec::new(), Vec::new());
    let lines = source.lines().take_while(|line| !line.starts_with("mod tests {"));
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    let mut previous = "";
    for word in lines.flat_map(|line| line.split("//").next().unwrap().split_inclusive(|c| !is_in_name(c))) {
        let (name, mark) = word.split_at(word.trim_end_matches(|c| !is_in_name(c)).len());
        path.extend((!name.is_empty()).then_some(name));
        match mark {
            ":" => {}
            "{" if previous == ":" && name.is_empty() => prefixes.push(path.clone()),
            _ => {
                if mark == "}" {
                    prefixes.pop();
                }
                found.push(std::mem::replace(&mut path, prefixes.last().cloned().unwrap_or_default()));
            }
        }
        previous = mark;
    }
    found.retain(|path| matches!(path[..], ["crate" | "super", _, ..]));
    found
}

/// What a parent module defines or exports again counts as the parent's, and is free to use.
#[test]
fn no_sibling_modules_import_each_other_in_a_circle() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut imports = BTreeSet::new();
    for file in files_at(src.clone()).iter().filter(|file| file.extension() == Some("rs".as_ref())) {
        let (source, module) =
            (fs::read_to_string(file).unwrap(), file.strip_prefix(&src).unwrap().with_extension(""));
        let module: Vec<_> =
            module.iter().map(|name| name.to_str().unwrap()).filter(|&name| name != "mod").collect();
        for path in paths(&source) {
            let supers = path.iter().take_while(|&&name| name == "super").count();
            let base = if supers == 0 { 0 } else { module.len().saturating_sub(supers) };
            let target = [&module[..base], &path[supers.max(1)..]].concat();
            // The import is between the two siblings at which the paths part.
            if let Some(fork) = module.iter().zip(&target).position(|(from, to)| from != to) {
                imports.insert((module[..=fork].join("::"), target[..=fork].join("::")));
            }
        }
    }
    assert!(
        imports.contains(&("hash::stream".into(), "hash::family".into())),
        "a known import was not found"
    );
    // An import is in no circle if nothing leads to its start, or on from its end.
    while let Some(loose) = imports.iter().find(|(from, to)| {
        !imports.iter().any(|other| other.1 == *from) || !imports.iter().any(|other| other.0 == *to)
    }) {
        imports.remove(&loose.clone());
    }
    assert!(imports.is_empty(), "these imports form circles: {imports:?}");
}
