//! Matches many globs in one pass over a name or path.
//!
//! Globs that begin alike share their nodes, wildcards included. A search keeps the set of nodes that
//! the bytes so far can lead to. So it never goes back, and costs nothing for a glob that has failed.

use std::collections::HashMap;

use super::Match;
use super::class::ByteSet;
use super::glob::Token;

/// A node's position. Every edge leads to a later node, or back to its own.
pub(super) type NodeIndex = usize;

const ROOT: NodeIndex = 0;

#[derive(Default)]
pub(super) struct Trie {
    nodes: Vec<Node>,
    /// Where each token that is not a plain byte leads from a node.
    wildcards: HashMap<(NodeIndex, Token), NodeIndex>,
}

#[derive(Default)]
struct Node {
    /// Edges that take one byte, sorted by it.
    by_byte: Vec<(u8, NodeIndex)>,
    /// Edges that take any byte of a set.
    by_set: Vec<(ByteSet, NodeIndex)>,
    /// Edges that take no byte.
    free: Vec<NodeIndex>,
    repeats: Repeats,
    /// What is excluded if the text ends here.
    excluded: Match,
}

/// The bytes that lead from a node back to itself.
#[derive(Clone, Copy, Default)]
enum Repeats {
    #[default]
    None,
    AllButSlash,
    All,
}

impl Trie {
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Returns the node at which the glob ends.
    pub fn insert(&mut self, tokens: &[Token], excluded: Match) -> NodeIndex {
        if self.is_empty() {
            self.add_node(Repeats::None);
        }
        let end = self.extend(ROOT, tokens);
        self.nodes[end].excluded = self.nodes[end].excluded.max(excluded);
        end
    }

    /// The most that any glob excludes which matches all of `text`.
    pub fn find(&self, text: &[u8]) -> Match {
        self.reach(text).iter().map(|&index| self.nodes[index].excluded).max().unwrap_or_default()
    }

    /// The nodes that `text` leads to.
    pub fn reach(&self, text: &[u8]) -> Vec<NodeIndex> {
        if self.is_empty() {
            return Vec::new();
        }
        let (mut reached, mut next) = (vec![ROOT], Vec::new());
        self.follow_free_edges(&mut reached);
        for &byte in text {
            reached.iter().for_each(|&index| self.step(index, byte, &mut next));
            if next.is_empty() {
                return next;
            }
            self.follow_free_edges(&mut next);
            std::mem::swap(&mut reached, &mut next);
            next.clear();
        }
        reached
    }

    /// Marks every node that some text leads to from a marked one.
    pub fn spread(&self, marked: &mut [bool]) {
        for (index, node) in self.nodes.iter().enumerate() {
            if marked[index] {
                let edges =
                    node.by_byte.iter().map(|edge| edge.1).chain(node.by_set.iter().map(|edge| edge.1));
                edges.chain(node.free.iter().copied()).for_each(|to| marked[to] = true);
            }
        }
    }

    /// Adds to `next` the nodes that `byte` leads to from one node.
    fn step(&self, index: NodeIndex, byte: u8, next: &mut Vec<NodeIndex>) {
        let node = &self.nodes[index];
        match node.repeats {
            Repeats::AllButSlash if byte != b'/' => next.push(index),
            Repeats::All => next.push(index),
            _ => {}
        }
        if let Ok(at) = node.position_of(byte) {
            next.push(node.by_byte[at].1);
        }
        next.extend(node.by_set.iter().filter(|(set, _)| set.contains(byte)).map(|&(_, to)| to));
    }

    /// Adds all that `reached` leads to without a byte, and leaves each node in it once.
    fn follow_free_edges(&self, reached: &mut Vec<NodeIndex>) {
        reached.sort_unstable();
        let mut done = 0;
        while let Some(&index) = reached.get(done) {
            for &to in &self.nodes[index].free {
                // It is a later node, so its own turn is still to come.
                if let Err(at) = reached.binary_search(&to) {
                    reached.insert(at, to);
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
        if !matches!(token, Token::Byte(_))
            && let Some(&to) = self.wildcards.get(&key)
        {
            return to;
        }
        let to = match token {
            Token::Byte(byte) => return self.extend_by_byte(from, *byte),
            Token::OneOf(set) => {
                let to = self.add_node(Repeats::None);
                self.nodes[from].by_set.push((*set, to));
                to
            }
            Token::WithinName => self.add_node_after(&[from], Repeats::AllButSlash),
            Token::Anything => self.add_node_after(&[from], Repeats::All),
            Token::Directories => {
                let after_slash = self.extend(from, &[Token::Anything, Token::Byte(b'/')]);
                self.add_node_after(&[from, after_slash], Repeats::None)
            }
            Token::Either(_) if token.is_empty() => from,
            Token::Either(alternatives) => {
                let ends: Vec<_> = alternatives.iter().map(|tokens| self.extend(from, tokens)).collect();
                self.add_node_after(&ends, Repeats::None)
            }
        };
        self.wildcards.insert(key, to);
        to
    }

    fn extend_by_byte(&mut self, from: NodeIndex, byte: u8) -> NodeIndex {
        match self.nodes[from].position_of(byte) {
            Ok(at) => self.nodes[from].by_byte[at].1,
            Err(at) => {
                let to = self.add_node(Repeats::None);
                self.nodes[from].by_byte.insert(at, (byte, to));
                to
            }
        }
    }

    /// A new node that each of `sources` leads to without a byte.
    fn add_node_after(&mut self, sources: &[NodeIndex], repeats: Repeats) -> NodeIndex {
        let to = self.add_node(repeats);
        sources.iter().for_each(|&source| self.nodes[source].free.push(to));
        to
    }

    fn add_node(&mut self, repeats: Repeats) -> NodeIndex {
        self.nodes.push(Node { repeats, ..Node::default() });
        self.nodes.len() - 1
    }
}

impl Node {
    fn position_of(&self, byte: u8) -> Result<usize, usize> {
        self.by_byte.binary_search_by_key(&byte, |&(byte, _)| byte)
    }
}
