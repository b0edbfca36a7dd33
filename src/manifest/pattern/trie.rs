//! Matches many globs in one pass over a path.
//!
//! Globs that begin alike share their nodes, wildcards included. A search keeps the set of nodes that
//! the characters so far can lead to. So it never goes back, and costs nothing for a glob that has failed.

use std::collections::{BTreeSet, HashMap};

use super::class::Class;
use super::glob::Token;
use crate::manifest::RecordedPath;

/// A node's position. Every edge leads to a later node, or back to its own.
pub(super) type NodeIndex = usize;

/// What a glob must match the whole of. Each is the node that such globs start from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Subject {
    /// A path that starts with neither `/` nor `..`.
    PathBelowCurrent,
    Path,
    Name,
}

/// Each node has a `T`, for what the globs mean that end there.
pub(super) struct Trie<T> {
    nodes: Vec<Node<T>>,
    /// Where each token that is not a literal leads from a node.
    wildcards: HashMap<(NodeIndex, Token), NodeIndex>,
}

#[derive(Default)]
struct Node<T> {
    /// Edges that take one character, sorted by it.
    literals: Vec<(char, NodeIndex)>,
    /// Few nodes have any.
    others: Option<Box<OtherEdges>>,
    repeats: Repeats,
    value: T,
}

#[derive(Default)]
struct OtherEdges {
    /// These take any character of a class.
    classes: Vec<(Class, NodeIndex)>,
    /// These take no character.
    free: Vec<NodeIndex>,
}

/// The characters that lead from a node back to itself.
#[derive(Clone, Copy, Default)]
enum Repeats {
    #[default]
    None,
    AllButSlash,
    All,
}

impl<T: Default> Default for Trie<T> {
    fn default() -> Self {
        let nodes = (0..=Subject::Name as usize).map(|_| Node::default()).collect();
        Self { nodes, wildcards: HashMap::new() }
    }
}

impl<T: Default> Trie<T> {
    pub fn value(&self, node: NodeIndex) -> &T {
        &self.nodes[node].value
    }

    /// Returns the node at which the glob ends, and its value.
    pub fn insert(&mut self, subject: Subject, tokens: &[Token]) -> (NodeIndex, &mut T) {
        let end = self.extend(subject as NodeIndex, tokens);
        (end, &mut self.nodes[end].value)
    }

    /// The nodes from which the names in `directory` start.
    pub fn enter(&self, directory: &RecordedPath) -> Vec<NodeIndex> {
        let mut reached = vec![Subject::Path as NodeIndex];
        if !directory.is_absolute() && directory.names().next() != Some(b"..") {
            reached.push(Subject::PathBelowCurrent as NodeIndex);
        }
        self.follow_free_edges(&mut reached);
        reached = self.advance(reached, directory.join(b"").as_bytes());
        reached.push(Subject::Name as NodeIndex);
        self.follow_free_edges(&mut reached);
        reached
    }

    /// The nodes that `text` leads to from those already `reached`.
    pub fn advance(&self, mut reached: Vec<NodeIndex>, text: &[u8]) -> Vec<NodeIndex> {
        let mut next = Vec::new();
        for chunk in text.utf8_chunks() {
            for character in chunk.valid().chars().map(Some).chain(chunk.invalid().iter().map(|_| None)) {
                reached.iter().for_each(|&index| self.step(index, character, &mut next));
                if next.is_empty() {
                    return next;
                }
                self.follow_free_edges(&mut next);
                std::mem::swap(&mut reached, &mut next);
                next.clear();
            }
        }
        reached
    }

    /// For each node, whether some text leads to it from one whose value `is_marked`.
    pub fn reachable_from(&self, is_marked: impl Fn(&T) -> bool) -> Vec<bool> {
        let mut is_reached: Vec<_> = self.nodes.iter().map(|node| is_marked(&node.value)).collect();
        for (index, node) in self.nodes.iter().enumerate() {
            if is_reached[index] {
                let edges = node.literals.iter().map(|edge| edge.1).chain(node.free().iter().copied());
                edges.chain(node.classes().iter().map(|edge| edge.1)).for_each(|to| is_reached[to] = true);
            }
        }
        is_reached
    }

    /// Adds to `next` the nodes that `character` leads to from one node. `None` is a byte that is not UTF-8.
    fn step(&self, index: NodeIndex, character: Option<char>, next: &mut Vec<NodeIndex>) {
        let node = &self.nodes[index];
        match node.repeats {
            Repeats::AllButSlash if character != Some('/') => next.push(index),
            Repeats::All => next.push(index),
            _ => {}
        }
        if let Some(Ok(at)) = character.map(|character| node.position_of(character)) {
            next.push(node.literals[at].1);
        }
        next.extend(node.classes().iter().filter(|(class, _)| class.contains(character)).map(|&(_, to)| to));
    }

    /// Adds all that `reached` leads to without a character, and leaves each node in it once.
    fn follow_free_edges(&self, reached: &mut Vec<NodeIndex>) {
        reached.sort_unstable();
        let (sorted, mut added, mut done) = (reached.len(), BTreeSet::new(), 0);
        while let Some(&index) = reached.get(done) {
            for &to in self.nodes[index].free() {
                if reached[..sorted].binary_search(&to).is_err() && added.insert(to) {
                    reached.push(to);
                }
            }
            done += 1;
        }
    }

    /// The node that `tokens` lead to from `from`. Those that are missing on the way are added.
    fn extend(&mut self, from: NodeIndex, tokens: &[Token]) -> NodeIndex {
        tokens.iter().fold(from, |from, token| self.extend_by(from, token))
    }

    fn extend_by(&mut self, from: NodeIndex, token: &Token) -> NodeIndex {
        let key = (from, token.clone());
        if !matches!(token, Token::Literal(_))
            && let Some(&to) = self.wildcards.get(&key)
        {
            return to;
        }
        let to = match token {
            Token::Literal(character) => return self.extend_by_literal(from, *character),
            Token::OneOf(class) => {
                let to = self.add_node(&[], Repeats::None);
                self.nodes[from].others.get_or_insert_default().classes.push((class.clone(), to));
                to
            }
            Token::WithinName => self.add_node(&[from], Repeats::AllButSlash),
            Token::Anything => self.add_node(&[from], Repeats::All),
            Token::Directories => {
                let after_slash = self.extend(from, &[Token::Anything, Token::Literal('/')]);
                self.add_node(&[from, after_slash], Repeats::None)
            }
            Token::Either(alternatives) => {
                let ends: Vec<_> = alternatives.iter().map(|tokens| self.extend(from, tokens)).collect();
                self.add_node(&ends, Repeats::None)
            }
        };
        self.wildcards.insert(key, to);
        to
    }

    fn extend_by_literal(&mut self, from: NodeIndex, character: char) -> NodeIndex {
        match self.nodes[from].position_of(character) {
            Ok(at) => self.nodes[from].literals[at].1,
            Err(at) => {
                let to = self.add_node(&[], Repeats::None);
                // Most nodes never get a second edge.
                self.nodes[from].literals.reserve_exact(1);
                self.nodes[from].literals.insert(at, (character, to));
                to
            }
        }
    }

    /// A new node that each of `sources` leads to without a character.
    fn add_node(&mut self, sources: &[NodeIndex], repeats: Repeats) -> NodeIndex {
        let to = self.nodes.len();
        self.nodes.push(Node { repeats, ..Node::default() });
        sources.iter().for_each(|&source| self.nodes[source].others.get_or_insert_default().free.push(to));
        to
    }
}

impl<T> Node<T> {
    fn position_of(&self, character: char) -> Result<usize, usize> {
        self.literals.binary_search_by_key(&character, |&(character, _)| character)
    }

    fn classes(&self) -> &[(Class, NodeIndex)] {
        self.others.as_ref().map_or(&[], |others| &others.classes)
    }

    fn free(&self) -> &[NodeIndex] {
        self.others.as_ref().map_or(&[], |others| &others.free)
    }
}
