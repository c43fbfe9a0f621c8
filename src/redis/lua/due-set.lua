-- A due-set is a sorted set whose members are scored by the time at which they are due. A score of +inf means never.

-- The member that is due first, and its time. Nothing if no member will ever be due.
local function firstDue(set)
  local first = redis.call('ZRANGEBYSCORE', set, '-inf', '(+inf', 'WITHSCORES', 'LIMIT', 0, 1)
  return first[1], tonumber(first[2])
end

-- Up to `count` members that are due by `time`, earliest first.
local function dueBy(set, time, count)
  return redis.call('ZRANGEBYSCORE', set, '-inf', time, 'LIMIT', 0, count)
end

-- Makes a member due at `time`, unless it is due sooner already.
local function makeDueBy(set, member, time)
  redis.call('ZADD', set, 'LT', time, member)
end
