// A flat kernel with no OpenMP runtime under it. Without the runtime's loop, no
// registers go to what a compiler would hoist out of that.
#include "Kernels.h"

namespace looplift {

/// Runs \p Work on each thread's own copies of \p Sums, and adds those up.
static Code withSums(const ListItems &Sums, const Code &Work) {
  Code Parts, Copies, Results, Totals;
  for (const ListItem &Sum : Sums) {
    const std::string &Type = Sum.Of->Type.Name;
    const std::string Part = identifier("looplift_part_", Sum.Base);
    Parts += format("{0} {1};", Type, Part);
    Copies += format("{0} {1} = 0;", Type, Sum.Base);
    Results += format("{0} = {1};", Part, Sum.Base);
    Totals += format("LOOPLIFT_ADD_UP({0}, LOOPLIFT_BARE_THREADS, {1}, {2});",
                     Type, Part, Sum.Base);
  }
  return quietly(
      {"const int looplift_thread = LOOPLIFT_THREAD;",
       "LOOPLIFT_OF_TEAM double looplift_parts[LOOPLIFT_BARE_THREADS];", Parts,
       block({Copies, Work, Results}), Totals});
}

Code bareLaunch(const OmpDirective &Standard, const Code &Item) {
  OmpDirective Teams{
      "target teams ompx_bare",
      clause("num_teams", "LOOPLIFT_BARE_TEAMS(looplift_items)") +
          clause("thread_limit", "LOOPLIFT_BARE_THREADS"),
      nullptr, false, Standard.Line};
  ListItems Sums;
  for (const OmpClause &Each : Standard.With)
    if (Each.Name != "reduction")
      Teams.With.push_back(Each);
    // The kernel may have been given reductions of ours, as for an early exit.
    else if (Each.Reduces != ReductionOp::Add ||
             !llvm::all_of(Each.Items, std::mem_fn(&ListItem::Of)))
      return {};
    else
      llvm::append_range(Sums, Each.Items);
  Teams.With = Teams.With + clause("map", Sums, "tofrom");
  // The loop runs at most once, and is there for the user's `continue`.
  const Code Work =
      block("for (int looplift_item = LOOPLIFT_BARE_ITEM; looplift_item < "
            "looplift_items; looplift_item = looplift_items)",
            Item);
  return {"#ifdef LOOPLIFT_HAS_BARE_KERNELS",
          block("if (looplift_fits_bare(looplift_items))",
                {Teams, block("if (LOOPLIFT_ON_GPU)",
                              Sums.empty() ? Work : withSums(Sums, Work))}),
          "else", "#endif"};
}

} // namespace looplift
