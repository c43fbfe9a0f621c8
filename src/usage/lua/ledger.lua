--[[
  The ledger of what each tenant has sent and saved. entry.ts describes an entry.

    transplice:usage:tenants                     the tenants that have any
    transplice:tenant:<tenant>:usage:day:<day>   for each row its figures as JSON. Days are counted from 1970
    transplice:tenant:<tenant>:usage:<YYYY-MM>   what counts against the month's budget, by unit
]]
--@include calendar.lua

-- As KEPT_DAYS in ledger.ts.
local KEPT_DAYS = 400
-- Callers choose labels and language tags. Past so many rows in a day, new ones are added up without them.
local MAX_ROWS_WITH_LABELS, MAX_ROWS_WITH_LANGUAGES = 1000, 2000
local OTHER = '*'

local function monthKey(tenant)
  return 'transplice:tenant:' .. tenant .. ':usage:' .. monthOf(today())
end

local function keepInLedger(key)
  redis.call('PEXPIREAT', key, (today() + KEPT_DAYS) * DAY_MS)
end

local function addToRow(day, row, stored, added)
  local figures = cjson.decode(stored or '{}')
  for name, amount in pairs(added) do
    if amount > 0 then figures[name] = (figures[name] or 0) + amount end
  end
  redis.call('HSET', day, row, cjson.encode(figures))
end

local function addToLedger(tenant, entry)
  local day = 'transplice:tenant:' .. tenant .. ':usage:day:' .. today()
  local row = entry.account .. '\t' .. entry.pair .. '\t' .. entry.label
  local stored = redis.call('HGET', day, row)
  local rows = not stored and redis.call('HLEN', day)
  if rows and rows >= MAX_ROWS_WITH_LABELS then
    local pair = rows < MAX_ROWS_WITH_LANGUAGES and entry.pair or OTHER .. '\t' .. OTHER
    row = entry.account .. '\t' .. pair .. '\t' .. (entry.label == '' and '' or OTHER)
    stored = redis.call('HGET', day, row)
  end
  addToRow(day, row, stored, entry.figures)
  if rows == 0 then
    keepInLedger(day)
    redis.call('SADD', 'transplice:usage:tenants', tenant)
  end
end

local function addToMonth(tenant, amounts)
  local month = monthKey(tenant)
  for unit, amount in pairs(amounts) do redis.call('HINCRBYFLOAT', month, unit, amount) end
  keepInLedger(month)
end
