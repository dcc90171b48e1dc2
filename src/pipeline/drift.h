/* --drift: which members the records have, and whether their schemas know of them. */
#ifndef JLSIFT_PIPELINE_DRIFT_H
#define JLSIFT_PIPELINE_DRIFT_H

#include "judge/contract.h"
#include "profile/profile.h"
#include "record/summary.h"

Profile *drift_profile_new(const Contract *contract);

/* Counts a record that has its verdict. `serial` is not 0, and differs from the last one's. */
void drift_count(Profile *profile, const Contract *contract, const Judgement *judgement,
                 uint64_t serial);

/* Gives the summary its members. Nothing more may be counted afterwards. */
void drift_summarize(Profile *profile, const Contract *contract, bool redacts, Summary *summary);

#endif
