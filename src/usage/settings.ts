import * as z from 'zod';
import { amountSetting, currencySetting, textSetting } from '../core/settings.js';

/** The settings of a tenant that cap what it spends. A limit of 0 leaves it only what costs nothing. */
export const budgetSettings = {
  charactersPerMonth: amountSetting.refine(Number.isSafeInteger, 'must be a whole number').optional(),
  /** By currency, since amounts in two currencies are never added. */
  pricePerMonth: z
    .record(currencySetting, amountSetting, { error: 'must be amounts by currency, such as { USD: 100 }' })
    .optional(),
  warnAtPercent: amountSetting.refine((share) => share > 0 && share < 100, 'must be between 0 and 100').optional(),
  budgetWebhookUrl: textSetting('an http or https URL', /^https?:\/\/\S+$/i)
    .refine((url) => URL.canParse(url), 'must be a valid URL')
    .optional(),
};

export type BudgetSettings = z.output<z.ZodObject<typeof budgetSettings>>;
