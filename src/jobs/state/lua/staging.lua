--@include line.lua

local function stagedKeys(job)
  return { job.work, job.blobs, job.waiting, job.held }
end

-- Stores some of a new job. From `first` on, the arguments are JSON with [part, provider, held] for each part here,
-- how many fields and values of the work follow, those, then fields and values of the blobs.
local function stage(job, first)
  local lastOfWork = first + 1 + ARGV[first + 1]
  if lastOfWork > first + 1 then redis.call('HSET', job.work, unpack(ARGV, first + 2, lastOfWork)) end
  if #ARGV > lastOfWork then redis.call('HSET', job.blobs, unpack(ARGV, lastOfWork + 1)) end
  for _, staged in ipairs(cjson.decode(ARGV[first])) do
    local part, provider, held = unpack(staged)
    redis.call('ZADD', held and job.held or job.waiting, 0, placeOf(provider, PLANNED, part))
  end
end
