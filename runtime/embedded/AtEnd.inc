extern "C++" template <class Action> struct looplift_at_end {
  Action &action;
  ~looplift_at_end() { action(); }
};
