// The last members ask for their next band, and each member first asks the ones before it for the
// rows that this needs. Playing that through gives the order of turns, and so the fewest rows that
// each line buffer has to hold. The moves within the line buffers are put in afterwards.
#include "compiler/fusion/timetable.h"

#include <algorithm>

namespace midge::host {
namespace {

// For each member. A turn takes memory here and flash there, and a model may claim any number of
// rows.
constexpr int32_t kMostTurns = 1024;
constexpr int kNobody = -1;

class Scheduler {
 public:
  Scheduler(const std::vector<Member>& members, Banding banding)
      : members_(members), may_park_(banding.parks), lines_(members.size()) {
    for (size_t i = 0; i < members.size(); ++i) {
      lines_[i].band = std::max(banding.rows * members[i].stage().least_band,
                                divide_up(members[i].rows(), kMostTurns));
    }
  }

  Timetable run() {
    for (int index = slowest_end(); index != kNobody; index = slowest_end()) {
      take_turn(index, lines_[index].band);
    }
    for (Line& line : lines_) {
      if (may_park_) choose_parking(line);
      timetable_.capacities.push_back(line.capacity);
    }
    for (size_t band = 0; band < bands_.size(); ++band) add_turns(band);
    return std::move(timetable_);
  }

 private:
  // A band that writes or reads a line buffer.
  struct Visit {
    size_t band;
    int visitor;
    Rows kept;  // What is still needed afterwards.
    bool parks = false;
  };
  struct Line {
    int32_t band = 1;
    int32_t done = 0;
    int32_t capacity = 0;
    std::vector<Visit> visits;

    // While the moves are put in.
    size_t next_visit = 0;
    int32_t first_row = 0;
  };
  struct Band {
    int member;
    Rows rows;
    int32_t first_needed;  // The first of its earlier rows that a reader still needs.
  };

  // Of the members whose output is needed whole, the one that has got least far.
  int slowest_end() const {
    int slowest = kNobody;
    for (int index = static_cast<int>(members_.size()); index-- > 0;) {
      const int64_t done = lines_[index].done;
      if (members_[index].is_line || done == members_[index].rows()) continue;
      if (slowest == kNobody || done * members_[slowest].rows() <
                                    int64_t{lines_[slowest].done} * members_[index].rows()) {
        slowest = index;
      }
    }
    return slowest;
  }

  int32_t first_needed(int index) const {
    int32_t first = lines_[index].done;
    for (const int reader : members_[index].readers) {
      const int32_t next = lines_[reader].done;
      if (next < members_[reader].rows())
        first = std::min(first, members_[reader].stage().reads({next, next + 1}).begin);
    }
    return first;
  }

  // `wanted` is how many rows the asker needs in all. A first band is cut short so that later ones
  // end where the asker's do, or else the line buffer would hold up to a band more.
  void take_turn(int index, int32_t wanted) {
    const Member& member = members_[index];
    Line& line = lines_[index];
    int32_t count = line.done == 0 ? (wanted - 1) % line.band + 1 : line.band;
    // A member that reads only whole tensors makes no line buffer longer by doing all at once.
    if (member.feeders.empty()) count = std::max(count, wanted - line.done);
    const Rows rows = {line.done, std::min(line.done + count, member.rows())};
    const Rows read = member.stage().reads(rows);
    // The latest feeder goes first: it is likely to draw on the earlier ones anyway.
    for (auto feeder = member.feeders.rbegin(); feeder != member.feeders.rend(); ++feeder) {
      while (read.count() > 0 && lines_[*feeder].done < read.end) take_turn(*feeder, read.end);
    }
    const int32_t first = first_needed(index);
    line.capacity = std::max(line.capacity, rows.end - first);
    line.done = rows.end;
    note_visit(index, index);
    for (const int feeder : member.feeders) {
      if (read.count() > 0) note_visit(feeder, index);
    }
    bands_.push_back({index, rows, first});
  }

  void note_visit(int index, int visitor) {
    if (!members_[index].is_line) return;
    Line& line = lines_[index];
    line.visits.push_back({bands_.size(), visitor, {first_needed(index), line.done}});
  }

  // Rows are not parked while they wait for their next reader, nor if they are most of the buffer.
  static void choose_parking(Line& line) {
    const auto is_idle_after = [&](size_t at) {
      const Visit& visit = line.visits[at];
      const Visit& next = line.visits[at + 1];
      return visit.kept.count() > 0 && next.band > visit.band + 1 && next.visitor <= visit.visitor;
    };
    for (size_t at = 0; at + 1 < line.visits.size(); ++at) {
      if (is_idle_after(at) &&
          4 * int64_t{line.visits[at].kept.count()} > 3 * int64_t{line.capacity})
        return;
    }
    for (size_t at = 0; at + 1 < line.visits.size(); ++at)
      line.visits[at].parks = is_idle_after(at);
  }

  void add_turns(size_t at) {
    const Band& band = bands_[at];
    const auto for_each_visited = [&](auto use) {
      const auto visit = [&](int index) {
        Line& line = lines_[index];
        if (line.next_visit < line.visits.size() && line.visits[line.next_visit].band == at)
          use(index, line);
      };
      std::for_each(members_[band.member].feeders.begin(), members_[band.member].feeders.end(),
                    visit);
      visit(band.member);
    };
    for_each_visited([&](int index, Line& line) {
      if (line.next_visit > 0 && line.visits[line.next_visit - 1].parks)
        move_to_start(Turn::Kind::kUnpark, index, line.visits[line.next_visit - 1].kept);
    });
    if (members_[band.member].is_line) make_room(band);
    timetable_.turns.push_back({Turn::Kind::kMake, band.member, band.rows});
    for_each_visited([&](int index, Line& line) {
      const Visit& visit = line.visits[line.next_visit++];
      if (visit.parks) timetable_.turns.push_back({Turn::Kind::kPark, index, visit.kept});
    });
  }

  void make_room(const Band& band) {
    const Line& line = lines_[band.member];
    const Rows kept = {band.first_needed, band.rows.begin};
    if (kept.count() == 0 || band.rows.end - line.first_row > line.capacity)
      move_to_start(Turn::Kind::kShift, band.member, kept);
  }

  void move_to_start(Turn::Kind kind, int index, Rows rows) {
    timetable_.turns.push_back({kind, index, rows});
    lines_[index].first_row = rows.begin;
  }

  const std::vector<Member>& members_;
  bool may_park_;
  std::vector<Line> lines_;
  std::vector<Band> bands_;
  Timetable timetable_;
};

}  // namespace

Timetable make_timetable(const std::vector<Member>& members, Banding banding) {
  return Scheduler(members, banding).run();
}

}  // namespace midge::host
