//! A spreadsheet: each cell is its own number plus the cells that it names.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use crate::{Cancelled, Host, Query, Store};

#[derive(Clone, Default)]
struct Sheet {
    store: Store<Self>,
    cells: Vec<(u64, Vec<usize>)>,
}

impl Host for Sheet {
    fn store(&self) -> &Store<Self> {
        &self.store
    }

    fn with_stack(run: impl FnOnce()) {
        run();
    }
}

const CYCLIC: u64 = 1000;
const FAULT: u64 = 999;

static VALUE: Query<Sheet, usize, u64> =
    Query::new("value", |sheet, cell| *SUM.get(sheet, cell)).in_cycle(|_, _| CYCLIC);

/// It has no fallback, and stands between each two that have one.
static SUM: Query<Sheet, usize, u64> = Query::new("sum", |sheet, &cell| {
    sheet.store.watch(cell);
    let (own, named) = &sheet.cells[cell];
    let sum = named.iter().fold(*own, |sum, other| sum + VALUE.get(sheet, other));
    if *own == FAULT { std::panic::resume_unwind(Box::new(())) } else { sum % 7 }
});

impl Sheet {
    fn set(&mut self, cell: usize, own: u64, named: &[usize]) {
        self.store.edit().touch(cell);
        self.cells.resize(self.cells.len().max(cell + 1), (0, Vec::new()));
        self.cells[cell] = (own, named.to_vec());
    }

    fn is_on_cycle(&self, cell: usize) -> bool {
        let mut reached = self.cells[cell].1.clone();
        for next in 0.. {
            let Some(&other) = reached.get(next) else { break };
            let new: Vec<usize> = self.cells[other].1.iter().copied().filter(|it| !reached.contains(it)).collect();
            reached.extend(new);
        }
        reached.contains(&cell)
    }

    /// With nothing remembered.
    fn expected_sum(&self, cell: usize) -> u64 {
        let value = |&other: &usize| if self.is_on_cycle(other) { CYCLIC } else { self.expected_sum(other) };
        (self.cells[cell].0 + self.cells[cell].1.iter().map(value).sum::<u64>()) % 7
    }
}

fn observed() -> (Sheet, impl Fn() -> usize) {
    let runs = Arc::new(Mutex::new(0));
    let counter = runs.clone();
    let store = Store::new(Some(Box::new(move |name| *counter.lock().unwrap() += usize::from(name == "sum"))));
    (Sheet { store, cells: Vec::new() }, move || std::mem::take(&mut *runs.lock().unwrap()))
}

#[test]
fn an_edit_reruns_its_readers_while_their_values_change() {
    let (mut sheet, runs) = observed();
    for (cell, named) in [&[][..], &[0], &[1], &[]].into_iter().enumerate() {
        sheet.set(cell, 1, named);
    }
    let all = |sheet: &Sheet| [0, 1, 2, 3].map(|cell| *VALUE.get(sheet, &cell));
    assert_eq!((all(&sheet), runs()), ([1, 2, 3, 1], 4));
    assert_eq!((all(&sheet), runs()), ([1, 2, 3, 1], 0));
    sheet.set(1, 2, &[0]);
    assert_eq!((all(&sheet), runs()), ([1, 3, 4, 1], 2));
    sheet.set(0, 8, &[]);
    assert_eq!((all(&sheet), runs()), ([1, 3, 4, 1], 1), "8 is 1 again");
}

#[test]
fn random_edits_with_cycles_and_panics_give_what_a_fresh_sheet_gives() {
    const CELLS: usize = 9;
    let mut random = fastrand::Rng::with_seed(1);
    let mut sheet = Sheet::default();
    sheet.set(CELLS - 1, 0, &[]);
    for _ in 0..3000 {
        let named: Vec<usize> = (0..random.usize(..3)).map(|_| random.usize(..CELLS)).collect();
        let cell = random.usize(..CELLS);
        if random.u8(..10) == 0 {
            sheet.set(cell, FAULT, &named);
            assert!(catch_unwind(AssertUnwindSafe(|| SUM.get(&sheet, &cell))).is_err());
        }
        sheet.set(cell, random.u64(..7), &named);
        std::thread::scope(|scope| {
            for _ in 0..2 {
                let (sheet, cells) = (sheet.clone(), [(); 3].map(|()| random.usize(..CELLS)));
                scope.spawn(move || {
                    assert_eq!(cells.map(|it| *SUM.get(&sheet, &it)), cells.map(|it| sheet.expected_sum(it)))
                });
            }
        });
    }
}

#[test]
fn what_nobody_asks_for_is_freed() {
    let (mut sheet, runs) = observed();
    sheet.set(0, 1, &[]);
    for cell in 1..5000 {
        sheet.set(cell, 1, &[0]);
        assert_eq!(*VALUE.get(&sheet, &cell), 2);
    }
    assert_eq!(runs(), 5000, "the cell that all read has stayed");
    assert!(sheet.store.result_count() < 1100);
    sheet.set(0, 2, &[]);
    assert_eq!([1, 4999].map(|cell| *VALUE.get(&sheet, &cell)), [3, 3]);
}

#[test]
fn a_token_cancels_its_own_handle() {
    let mut sheet = Sheet::default();
    sheet.set(0, 1, &[]);
    let other = sheet.clone();
    other.store.cancellation_token().cancel();
    assert_eq!(Cancelled::catch(AssertUnwindSafe(|| *VALUE.get(&other, &0))), Err(Cancelled::Local));
    assert_eq!(*VALUE.get(&sheet, &0), 1);
}
