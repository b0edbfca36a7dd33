//! Runs the `console` blocks of the docs, each page in one shell, and compares what they print.

use crate::shell::{PROJECT, Shell};

/// Whether `text` is `pattern`, in which `…` stands for anything within a line.
fn fits(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('…') else { return pattern == text };
    let Some(text) = text.strip_prefix(start) else { return false };
    let line = text.find('\n').unwrap_or(text.len());
    (0..=line).any(|skipped| text.get(skipped..).is_some_and(|after| fits(rest, after)))
}

/// `set_up` makes what the page takes for granted. A line `<!-- COMMAND -->` is run unseen.
fn check(shell: &Shell, page: &str, set_up: &str) {
    let text = std::fs::read_to_string(format!("{PROJECT}/{page}")).unwrap();
    let (mut steps, mut in_block) = (Vec::<(String, String)>::new(), false);
    for line in text.lines() {
        let hidden = line.strip_prefix("<!-- ").and_then(|line| line.strip_suffix(" -->"));
        match (hidden.or(line.strip_prefix("$ ").filter(|_| in_block)), steps.last_mut()) {
            _ if line.starts_with("```") => in_block = line == "```console",
            (Some(command), _) => steps.push((command.into(), String::new())),
            (None, Some((command, _))) if in_block && command.ends_with('\\') => {
                *command += &format!("\n{line}")
            }
            (None, Some((_, output))) if in_block => *output += &format!("{line}\n"),
            _ => {}
        }
    }
    assert!(steps.len() >= 3, "{page} has lost its examples");
    // A zero byte parts the outputs, and each command sees the status of the one before.
    let commands: String =
        steps.iter().map(|(command, _)| format!("s=$?; printf '\\0'; (exit $s); {command}\n")).collect();
    let ran = shell.run(&format!("unset BRWSUM_KEY; {set_up}\nset +eu +o pipefail; exec 2>&1\n{commands}"));
    let outputs: Vec<_> = ran.out.split('\0').skip(1).collect();
    assert_eq!(outputs.len(), steps.len(), "{ran:#?}");
    for ((command, expected), output) in steps.iter().zip(outputs) {
        // Whether `--no-cache` warns depends on the file system that the test runs on.
        let lines = output.split_inclusive('\n');
        let output: String = lines.filter(|line| !line.contains("may have come from a cache")).collect();
        assert!(fits(expected, &output), "{page}: `{command}` printed\n{output}\nand not\n{expected}");
    }
}

#[test]
fn the_first_example_of_the_readme_runs_and_opens_the_help() {
    let shell = Shell::new();
    let readme = std::fs::read_to_string(format!("{PROJECT}/README.md")).unwrap();
    let block = readme.split("```").find(|block| block.contains("brwsum keygen")).unwrap().lines().skip(1);
    let commands: String =
        block.map(|line| format!("  {}\n", line.split('#').next().unwrap().trim())).collect();
    assert!(shell.ok("brwsum -h").out.starts_with(&format!("Example:\n{commands}\n")), "{commands}");
    let set_up =
        "unset BRWSUM_KEY; mkdir -p photos disk; echo sand >photos/a.jpg; cp -a photos disk/Pictures";
    shell.ok(&format!("{set_up}\n{}", commands.replace("/mnt/", "")));
}

#[test]
fn the_guide_runs() {
    let shell = Shell::new();
    if shell.has("ssh-keygen") {
        let set_up = "mkdir -p photos/202{4,5} dist disk .ssh server/{etc,usr/bin,var/log}; root=server
            for file in photos/2024/{beach,cake}.jpg photos/2025/snow.jpg dist/app.tar \
                server/etc/{hosts,shadow,adjtime} server/usr/bin/{sh,curl} server/var/log/auth.log; do echo $file >$file; done
            touch -d @1000 photos/*/*; dpkg-deb() { echo newer | md5sum | sed s,-,usr/bin/curl,; }
            ssh-keygen -qt ed25519 -N '' -f .ssh/id_ed25519; cp .ssh/id_ed25519.pub release.pub
            dpkg() { printf '%s\\n' /. /etc /usr /usr/bin{,/curl} /usr/share/doc/curl; }
            : >table; crontab() { if [ $1 = -l ]; then cat table; else cat >new-table; mv new-table table; fi; }";
        check(&shell, "docs/guide.md", set_up);
    }
}

#[test]
fn the_examples_of_the_reference_run() {
    for page in ["usage", "recording", "verdicts", "repair", "keys", "copies", "checksums"] {
        check(&Shell::new(), &format!("docs/{page}.md"), "");
    }
}

#[test]
fn the_recipes_for_scripts_run() {
    let shell = Shell::new();
    if shell.has("jq") {
        check(&shell, "docs/scripting.md", "");
    }
}

#[test]
fn tag_merge_and_verify_run_under_gnu_parallel() {
    let shell = Shell::new();
    if ["parallel", "openssl"].iter().all(|tool| shell.has(tool)) {
        check(&shell, "docs/cluster.md", "mkdir .parallel; touch .parallel/will-cite");
    }
}

/// The anchor that a heading gets on the usual forges.
fn anchor(heading: &str) -> String {
    let kept = heading.chars().filter(|&c| c.is_alphanumeric() || " -_".contains(c));
    kept.collect::<String>().trim().to_lowercase().replace(' ', "-")
}

#[test]
fn every_link_leads_somewhere_and_the_readme_links_to_every_page() {
    let (project, read) = (std::path::Path::new(PROJECT), |page: &_| std::fs::read_to_string(page).unwrap());
    let mut pages: Vec<_> =
        project.join("docs").read_dir().unwrap().map(|page| page.unwrap().path()).collect();
    pages.retain(|page| page.extension().is_some_and(|ending| ending == "md"));
    let readme = read(&project.join("README.md"));
    for page in &pages {
        assert!(readme.contains(&format!("(docs/{})", page.file_name().unwrap().display())), "{page:?}");
    }
    for page in pages
        .into_iter()
        .chain(["README.md", "CHANGELOG.md", "CONTRIBUTING.md"].map(|name| project.join(name)))
    {
        let text = read(&page);
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{page:?}: {link}");
            let has_heading =
                || read(&target).lines().any(|line| line.starts_with('#') && anchor(line) == wanted);
            assert!(wanted.is_empty() || has_heading(), "{page:?}: {link}");
        }
    }
}
