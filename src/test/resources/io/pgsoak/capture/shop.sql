-- An application with much that makes rows hard to make up. Each value that can hold text has the marker.
CREATE SCHEMA "Sales Dept";
CREATE TYPE public.tier AS ENUM ('free', 'paid', 'gold');
CREATE DOMAIN public.email AS text CHECK (VALUE ~ '^[^@]+@[^@]+\.[a-z]{2,}$');
CREATE TABLE public.tenants (id int PRIMARY KEY, code char(3) NOT NULL UNIQUE CHECK (code ~ '^[A-Z]{3}$'));
CREATE TABLE public.customers (
    tenant_id int NOT NULL REFERENCES public.tenants,
    id bigint GENERATED ALWAYS AS IDENTITY,
    address public.email NOT NULL,
    tier public.tier NOT NULL DEFAULT 'free',
    nickname varchar(30),
    score numeric(5, 2) NOT NULL CHECK (score BETWEEN 0 AND 100),
    tags text[],
    sponsor bigint,
    seen timestamptz,
    PRIMARY KEY (tenant_id, id),
    FOREIGN KEY (tenant_id, sponsor) REFERENCES public.customers
) WITH (fillfactor = 80);
CREATE UNIQUE INDEX ON public.customers (lower(address));
CREATE TABLE public.products (
    sku text PRIMARY KEY CHECK (sku LIKE 'SKU-%'),
    stock int NOT NULL CHECK (stock >= 0),
    reserved int NOT NULL,
    rating smallint CHECK (rating BETWEEN 1 AND 5),
    manual bytea,
    CHECK (reserved <= stock)
) WITH (fillfactor = 70);
CREATE TABLE "Sales Dept"."Orders" (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    tenant_id int NOT NULL,
    customer bigint NOT NULL,
    status text NOT NULL CHECK (status IN ('open', 'sent')),
    placed timestamptz NOT NULL DEFAULT now(),
    due timestamptz NOT NULL,
    details jsonb,
    CHECK (due > placed),
    FOREIGN KEY (tenant_id, customer) REFERENCES public.customers
);
CREATE INDEX ON "Sales Dept"."Orders" (placed) WHERE status = 'open';
CREATE TABLE "Sales Dept".lines (
    "order" uuid REFERENCES "Sales Dept"."Orders" ON DELETE CASCADE,
    line smallint,
    sku text NOT NULL REFERENCES public.products,
    cents int NOT NULL CHECK (cents > 0),
    doubled int GENERATED ALWAYS AS (2 * cents) STORED,
    PRIMARY KEY ("order", line)
);
CREATE TABLE public.events (id bigserial, at timestamptz NOT NULL, body text, PRIMARY KEY (id, at)) PARTITION BY RANGE (at);
CREATE TABLE public.events_old PARTITION OF public.events FOR VALUES FROM ('2020-01-01') TO ('2020-02-01');
CREATE TABLE public.events_now PARTITION OF public.events FOR VALUES FROM ('2020-02-01') TO ('2100-01-01');
CREATE TABLE public.audit (what text NOT NULL, at timestamptz DEFAULT now());
CREATE TABLE public.jobs (id bigserial PRIMARY KEY, payload text NOT NULL) WITH (autovacuum_enabled = false);
CREATE TABLE public.countries (code char(2) PRIMARY KEY, visits int NOT NULL, extra jsonb);
CREATE TABLE public.follows (a text REFERENCES public.products, b text REFERENCES public.products, PRIMARY KEY (a, b), CHECK (a != b));
CREATE TABLE public.staging (n int);
CREATE VIEW public.paying AS SELECT * FROM public.customers WHERE tier != 'free';
CREATE FUNCTION public.note_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO public.audit (what) VALUES (NEW.sku); -- why; who knows
    RETURN NEW;
END $$;
CREATE TRIGGER noted AFTER UPDATE ON public.products FOR EACH ROW EXECUTE FUNCTION public.note_change();
CREATE PROCEDURE public.log_event(body text) LANGUAGE sql AS $$ INSERT INTO public.events (at, body) VALUES (now(), body) $$;

INSERT INTO public.tenants SELECT g, 'AB' || chr(64 + g) FROM generate_series(1, 7) g;
INSERT INTO public.customers (tenant_id, address, tier, nickname, score, tags)
SELECT 1 + g % 7, 'zqmarker' || g || '@example.org', CASE WHEN g % 10 = 0 THEN 'gold' ELSE 'free' END::public.tier,
    CASE WHEN g % 4 = 0 THEN 'zqmarker' || g % 200 END, g % 90, ARRAY['zqmarker', 'zqmarker' || g]
FROM generate_series(1, 5000) g;
INSERT INTO public.products
SELECT 'SKU-zqmarker' || g, 1000000, 1, 1 + g % 5,
    CASE WHEN g % 10 = 0 THEN 'zqmarker'::bytea || (SELECT string_agg(sha512((g * 100 + part)::text::bytea), '') FROM generate_series(1, 100) part) END
FROM generate_series(1, 2000) g;
INSERT INTO "Sales Dept"."Orders" (tenant_id, customer, status, due, details)
SELECT 1 + g % 7, g, 'sent', now() + interval '1 day', jsonb_build_object('zqmarker', 'zqmarker' || md5(g::text)) FROM generate_series(1, 3000) g;
INSERT INTO "Sales Dept".lines SELECT id, line, 'SKU-zqmarker' || 1 + customer % 2000, 987654321 FROM "Sales Dept"."Orders", generate_series(1, 3) line;
INSERT INTO public.events (at, body) SELECT timestamptz '2020-01-20' + g * interval '10 minutes', 'zqmarker' || md5(g::text) FROM generate_series(1, 4000) g;
INSERT INTO public.jobs (payload) SELECT 'zqmarker' || repeat(md5(g::text), 30) FROM generate_series(1, 100) g;
INSERT INTO public.countries SELECT chr(65 + g / 26) || chr(65 + g % 26), 1 + g / 599 * g, '{}' FROM generate_series(0, 600) g;
INSERT INTO public.follows SELECT 'SKU-zqmarker' || g, 'SKU-zqmarker' || g + other FROM generate_series(1, 1900) g, generate_series(1, 4) other;
ANALYZE;
