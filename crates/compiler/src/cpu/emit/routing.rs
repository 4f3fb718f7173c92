//! Moves elements between vectors in a pattern that is known now, with two-input shuffles.
//!
//! A vector that draws on many sources is made from two, each of which draws on half of them. The
//! halves of neighbouring vectors share one intermediate, so transposing `n` vectors takes
//! `n log n` shuffles rather than `n` squared.

use crate::llvm::{Builder, Value};

/// For each element of a vector, its source's index and its place there, or `None` for any value.
pub type Wanted = Vec<Option<(usize, usize)>>;

fn sources_of<'a>(wanted: impl IntoIterator<Item = &'a Wanted>) -> Vec<usize> {
    let mut sources: Vec<usize> =
        wanted.into_iter().flatten().flatten().map(|&(source, _)| source).collect();
    sources.sort_unstable();
    sources.dedup();
    sources
}

/// All the vectors, given and wanted, have one type.
pub fn route(builder: &Builder, sources: &[Value], wanted: &[Wanted]) -> Vec<Value> {
    let Some(ty) = sources.first().map(|source| source.ty()) else { return Vec::new() };
    let width = ty.member_count();
    let is_hard = |wanted: &&Wanted| sources_of([*wanted]).len() > 2;
    let hard_sources = sources_of(wanted.iter().filter(is_hard));
    let middle = hard_sources.get(hard_sources.len() / 2).copied().unwrap_or(0);

    let (mut sources, mut wanted) = (sources.to_vec(), wanted.to_vec());
    let hard: Vec<usize> = (0..wanted.len()).filter(|&index| is_hard(&&wanted[index])).collect();
    let original = wanted.clone();
    for is_upper in [false, true].into_iter().filter(|_| !hard.is_empty()) {
        let mut packed: Vec<Wanted> = Vec::new();
        for &index in &hard {
            let is_in_half = |&element: &usize| {
                original[index][element].is_some_and(|(source, _)| (source >= middle) == is_upper)
            };
            let elements: Vec<usize> = (0..width).filter(is_in_half).collect();
            if packed.last().is_none_or(|last| last.len() + elements.len() > width) {
                packed.push(Vec::new());
            }
            let last = packed.len() - 1;
            for element in elements {
                wanted[index][element] = Some((sources.len() + last, packed[last].len()));
                packed[last].push(original[index][element]);
            }
        }
        packed.iter_mut().for_each(|vector| vector.resize(width, None));
        sources.extend(route(builder, &sources, &packed));
    }

    let shuffle = |wanted: &Wanted| {
        let used = sources_of([wanted]);
        let input = |index: usize| used.get(index).map_or(ty.poison(), |&source| sources[source]);
        let pick = |element: &Option<(usize, usize)>| {
            element.map(|(source, place)| if source == used[0] { place } else { width + place })
        };
        builder.shuffle(input(0), input(1), &wanted.iter().map(pick).collect::<Vec<_>>())
    };
    wanted.iter().map(shuffle).collect()
}
