--[[
  What each tenant's jobs take, in Redis and in files. That includes what unfinished jobs have yet to write.

    transplice:stored, transplice:stored-files               the bytes of each tenant
    transplice:tenant:<tenant>:jobs:bytes, :jobs:file-bytes  those of each job, whose own keys lapse and cannot say
]]
local IN_REDIS = { tenants = 'transplice:stored', jobs = ':jobs:bytes' }
local IN_FILES = { tenants = 'transplice:stored-files', jobs = ':jobs:file-bytes' }
-- A job's entries in the indexes, the due jobs and this count.
local JOB_OVERHEAD_BYTES = 500

local function countBytes(account, job, bytes)
  local sizes = job.prefix .. account.jobs
  local counted = tonumber(redis.call('HGET', sizes, job.id) or 0)
  if bytes == counted then return end
  redis.call('HDEL', sizes, job.id)
  if bytes > 0 then redis.call('HSET', sizes, job.id, bytes) end
  redis.call('HINCRBY', account.tenants, job.tenant, bytes - counted)
  if redis.call('EXISTS', sizes) == 0 then redis.call('HDEL', account.tenants, job.tenant) end
end

local function bytesInRedis(job)
  local bytes = JOB_OVERHEAD_BYTES
  for _, key in ipairs({ job.record, job.work, job.blobs, job.waiting, job.held }) do
    -- A Redis that forbids this command still serves.
    bytes = bytes + (tonumber(redis.pcall('MEMORY', 'USAGE', key, 'SAMPLES', 0)) or 0)
  end
  return bytes
end

local function bytesInFiles(job)
  local source, upload, completion = unpack(redis.call('HMGET', job.record, 'source', 'upload', 'completion'))
  local function sizeOf(blob) return blob and not blob.chunkEnds and blob.size or 0 end
  local bytes = sizeOf(source and cjson.decode(source)) + sizeOf(upload and cjson.decode(upload))
  -- Redis refuses some JSON that JavaScript writes, such as half a surrogate pair in a warning. A job must still end.
  local isRead, completed = pcall(cjson.decode, completion)
  for _, result in pairs(isRead and completed.results or {}) do
    bytes = bytes + sizeOf(result.bytes) + sizeOf(result.layout) + sizeOf(result.outcomes)
  end
  return bytes
end
