//! A kernel as HIP source.

use crate::expression::{ARRAY_LENGTH, Expression, VARIABLES};
use crate::kernel::{Collective, Jump, Kernel, Shuffle, Statement, Vote};
use std::collections::BTreeSet;

struct Printer<'a> {
    kernel: &'a Kernel,
    lines: Vec<String>,
    uses_shared: bool,
    used_rows: BTreeSet<usize>,
}

/// What the statements at one point can name.
#[derive(Clone, Copy, Default)]
struct Scope {
    indent: usize,
    loops: usize,
    /// The number in the name of the current mask.
    mask: usize,
    /// The number in the name of the label after the innermost loop.
    label: usize,
    /// A `break` there would only leave the switch.
    is_in_switch: bool,
}

impl Scope {
    fn deeper(self) -> Self {
        Self { indent: self.indent + 1, ..self }
    }
}

/// The kernel, and a case that checks it.
pub fn test(kernel: &Kernel, expected: u64) -> String {
    let Kernel { seed, blocks, shape: [x, y, z], argument, .. } = *kernel;
    let threads = kernel.threads();
    let mut printer =
        Printer { kernel, lines: Vec::new(), uses_shared: false, used_rows: BTreeSet::new() };
    printer.body(&kernel.body, Scope::default());

    let variables = VARIABLES.iter().enumerate().map(|(index, (name, ty))| {
        let ty = if name.contains('.') { String::new() } else { format!("{ty} ") };
        format!("  {ty}{name} = start >> {};\n", 3 * index)
    });
    let elements = (0..ARRAY_LENGTH).map(|index| format!("u32(start >> {})", 8 * index));
    let mut memory = String::new();
    if printer.uses_shared {
        memory += &format!("  __shared__ u64 shared[{threads}];\n  shared[thread] = thread;\n");
    }
    for (row, kind) in kernel.rows.iter().enumerate().filter(|it| printer.used_rows.contains(&it.0))
    {
        memory += &format!("  Row<{kind:?}, {row}> row{row}(scratch, thread);\n");
    }
    for table in kernel.tables.iter().filter(|it| it.is_shared) {
        memory += &format!("  fill({table}, thread, {threads});\n  __syncthreads();\n");
    }
    format!(
        "\n__global__ void kernel_{seed}(u64 *out, u64 argument, Scratch *scratch, const Tables *tables, int middle) {{\n  \
           u32 thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);\n  \
           u32 lane = thread % lanes;\n  Mask mask0 = ~Mask();\n  \
           u64 start = mix(argument, blockIdx.x, thread);\n  \
           u64 &result = out[1 + blockIdx.x * {threads} + thread];\n  \
           Fields fields{{}};\n\
         {}  u32 array[] = {{{}}};\n\
         {}{}\n  {}\n}}\n\
         TEST(seed_{seed}) {{ check(kernel_{seed}, {blocks}, dim3({x}, {y}, {z}), \
         {argument:#x}ull, {expected:#x}ull); }}\n",
        variables.collect::<String>(),
        elements.collect::<Vec<_>>().join(", "),
        memory,
        printer.lines.join("\n"),
        finish(),
    )
}

fn finish() -> String {
    let elements = (0..ARRAY_LENGTH).map(|index| format!("array[{index}]"));
    let values = VARIABLES.iter().map(|it| it.0.to_owned()).chain(elements);
    format!("result = mix(1, {});", values.collect::<Vec<_>>().join(", "))
}

fn update(variable: usize, value: &str) -> String {
    let name = VARIABLES[variable].0;
    format!("{name} = u64({name}) + u64({value});")
}

impl Printer<'_> {
    fn line(&mut self, scope: Scope, text: impl AsRef<str>) {
        self.lines.push("  ".repeat(scope.indent) + text.as_ref());
    }

    fn body(&mut self, body: &[Statement], outer: Scope) {
        body.iter().for_each(|statement| self.statement(statement, outer.deeper()));
    }

    fn statement(&mut self, statement: &Statement, scope: Scope) {
        let text = match statement {
            Statement::Update(variable, value) => update(*variable, &value.to_string()),
            Statement::Store { index, value } => format!("array[{index}] ^= {value};"),
            Statement::AtomicAdd(value) => format!("atomicAdd(out, u64({value}));"),
            Statement::LockedAdd(lock, value) => {
                format!("locked_add<Lock::{lock:?}>(scratch, {value});")
            }
            Statement::Publish { row, value } => {
                self.used_rows.insert(*row);
                format!("row{row}.write({value});")
            }
            Statement::Read { variable, row, lane } => {
                self.used_rows.insert(*row);
                let last = self.kernel.threads() - 1;
                update(
                    *variable,
                    &format!("row{row}.read(lesser<u32>(thread - lane + {lane}, {last}))"),
                )
            }
            Statement::Meet { variable, meeting, poll } => {
                update(*variable, &format!("meet<Poll::{poll:?}, {meeting}>(scratch, thread)"))
            }
            Statement::TakeTurns { variable, meeting, poll } => {
                let warps = self.kernel.threads().div_ceil(self.kernel.lanes);
                update(
                    *variable,
                    &format!("take_turns<Poll::{poll:?}, {meeting}>(scratch, thread, {warps})"),
                )
            }
            Statement::Sequence(body) => {
                return body.iter().for_each(|it| self.statement(it, scope));
            }
            Statement::Together(variable, Collective::Exchange { from }, value) => {
                self.uses_shared = true;
                let read = update(*variable, &format!("shared[{from}]"));
                format!("shared[thread] = {value}; __syncthreads(); {read} __syncthreads();")
            }
            Statement::Together(variable, collective, value) => {
                update(*variable, &self.collective(collective, value, scope))
            }
            Statement::JumpIf(selector, jump) => {
                let jump = match jump {
                    Jump::Break if scope.is_in_switch => format!("goto after{};", scope.label),
                    Jump::Break => "break;".into(),
                    Jump::Continue => "continue;".into(),
                    Jump::Return => finish() + " return;",
                };
                format!("if ({selector} == 0) {{ {jump} }}")
            }
            Statement::Branch { selector, arms, narrows_mask } => {
                return self.branch(selector, arms, *narrows_mask, scope);
            }
            Statement::Loop { rounds, body, narrows_mask } => {
                let (depth, outer, inner) = (scope.loops, scope.mask, scope.mask + 1);
                let mut start = format!("round{depth} = 0, rounds{depth} = {rounds}");
                let mut test = format!("round{depth} < rounds{depth}");
                if *narrows_mask {
                    start += &format!(", mask{inner} = mask{outer}");
                    test = format!("mask{inner} = __ballot_sync(mask{inner}, {test}), {test}");
                }
                self.line(scope, format!("for (Mask {start}; {test}; ++round{depth}) {{"));
                let mask = if *narrows_mask { inner } else { outer };
                let label = self.lines.len();
                self.body(
                    body,
                    Scope { loops: depth + 1, mask, label, is_in_switch: false, ..scope },
                );
                format!("}} after{label}:;")
            }
            Statement::Call(body) => {
                self.line(scope, "[&]() __attribute__((noinline)) {");
                self.body(body, Scope { is_in_switch: false, ..scope });
                "}();".into()
            }
        };
        self.line(scope, text);
    }

    fn branch(
        &mut self,
        selector: &Expression,
        arms: &[Vec<Statement>],
        narrows_mask: bool,
        scope: Scope,
    ) {
        let (name, mut inside) = (format!("arm{}", scope.indent), scope);
        let mut start = format!("Mask {name} = {selector}");
        if narrows_mask {
            let outer = format!("mask{}", scope.mask);
            let ballots = (0..arms.len())
                .map(|arm| format!("{name}_{arm} = __ballot_sync({outer}, {name} == {arm})"));
            let choices = (0..arms.len()).map(|arm| format!("{name} == {arm} ? {name}_{arm} : "));
            inside.mask += 1;
            start += &format!(
                ", {}, mask{} = {}0",
                ballots.collect::<Vec<_>>().join(", "),
                inside.mask,
                choices.collect::<String>()
            );
        }
        if let [otherwise, then] = arms {
            self.line(scope, format!("if ({start}; {name}) {{"));
            self.body(then, inside);
            self.line(scope, "} else {");
            self.body(otherwise, inside);
            return self.line(scope, "}");
        }
        self.line(scope, format!("switch ({start}; {name}) {{"));
        for (number, arm) in arms.iter().enumerate() {
            self.line(scope, format!("case {number}:"));
            self.body(arm, Scope { is_in_switch: true, ..inside });
            self.line(scope.deeper(), "break;");
        }
        self.line(scope, "}");
    }

    fn collective(&self, collective: &Collective, value: &Expression, scope: Scope) -> String {
        let warp = |name: &str, arguments: String| match self.kernel.has_masks {
            true => format!("__{name}_sync(mask{}, {arguments})", scope.mask),
            false => format!("__{name}({arguments})"),
        };
        let vote = format!("{value} & 1");
        match collective {
            Collective::BlockVote(Vote::Count) => format!("__syncthreads_count({vote})"),
            Collective::BlockVote(Vote::All) => format!("__syncthreads_and({vote}) != 0"),
            Collective::BlockVote(Vote::Any) => format!("__syncthreads_or({vote}) != 0"),
            // Every lane's bit shows in the remainder, however narrow the variable.
            Collective::WarpVote(Vote::Count) => format!("{} % 251", warp("ballot", vote)),
            Collective::WarpVote(Vote::All) => warp("all", vote) + " != 0",
            Collective::WarpVote(Vote::Any) => warp("any", vote) + " != 0",
            Collective::Shuffle { kind, operand, width, is_wide, is_guarded } => {
                let (name, source) = match kind {
                    Shuffle::Index => ("shfl", "source_index"),
                    Shuffle::Up => ("shfl_up", "source_up"),
                    Shuffle::Down => ("shfl_down", "source_down"),
                    Shuffle::Xor => ("shfl_xor", "source_xor"),
                };
                let ty = if *is_wide { "u64" } else { "u32" };
                let shuffle = warp(name, format!("{ty}({value}), {operand}, {width}"));
                if !is_guarded {
                    return shuffle;
                }
                let present = warp("ballot", "1".into());
                format!("if_present({present}, {source}(lane, {operand}, {width}), {shuffle})")
            }
            Collective::Exchange { .. } => unreachable!("an exchange takes several statements"),
        }
    }
}
