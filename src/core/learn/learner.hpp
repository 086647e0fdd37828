// RADIXRANK_LEARN in one job, on rank 0: it places the job by its entry, and adds this run to that.
#pragma once

#include "core/advice/advice.hpp"
#include "core/learn/entry.hpp"

namespace radixrank {

// Trouble with the folder is never thrown. The job gets one warning, and goes on.
class Learner {
public:
    // `folder` must be a full path, since the program may change its working folder.
    Learner(std::string folder, JobIdentity identity, Placement launch, AdviceOptions options);

    // Nothing for the launcher's order.
    std::optional<Map> choose();

    // These three hold after choose().
    bool can_record() const { return can_record_; }
    const std::string &entry_path() const { return entry_.path(); }
    std::string choice_text() const;

    // With what the run has recorded so far, or in all. It uses up the recording's flows.
    void learn_from(Recording &recording, const RecordedJob &job);

    void warn(const char *cause) noexcept;

private:
    template <class Step>
    bool attempt(Step step);
    LearntMap advise_on(Recording &recording, const RecordedJob &job,
                        const std::optional<LearntMap> &earlier) const;
    std::optional<LearntMap> advise_on_stored_recording();

    std::string folder_;
    JobIdentity identity_;
    MappingTarget target_;
    AdviceOptions options_;
    Entry entry_;
    std::string run_name_;
    PastRun run_;
    std::string label_;
    bool can_record_ = false;
    bool has_warned_ = false;
};

// Equal for allocations that one map serves: those that differ only in their hosts and switches.
std::string shape_of(const Placement &launch, const AdviceOptions &options);

} // namespace radixrank
